declare module "virtual:downloads" {
  const downloads: { name: string; url: string; bytes: number; modules: string[] }[];
  export default downloads;
}
