declare module "virtual:downloads" {
  const downloads: Record<string, { url: string; bytes: number }>;
  export default downloads;
}
