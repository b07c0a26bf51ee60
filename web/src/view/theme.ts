/** The colours of charts. The first six are Okabe and Ito's, which colour-blind readers can tell apart. */

export interface Theme {
  paper: string;
  ink: string;
  muted: string;
  faint: string;
  rule: string;
  series: string[];
}

export const LIGHT: Theme = {
  paper: "#ffffff",
  ink: "#1c2127",
  muted: "#58626d",
  faint: "#9aa3ad",
  rule: "#e6e9ec",
  series: ["#0072b2", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9"],
};

const DARK: Theme = {
  paper: "#1a1f25",
  ink: "#e6e9ec",
  muted: "#a3adb8",
  faint: "#66717d",
  rule: "#2d343c",
  series: ["#56b4e9", "#e69f00", "#20bf8f", "#f0752b", "#d98fb8", "#8d92f2"],
};

export const darkness = matchMedia("(prefers-color-scheme: dark)");
export const currentTheme = () => (darkness.matches ? DARK : LIGHT);

/** More series than colours are the steps of a sweep, and run along a scale. */
export function colourOf(theme: Theme, series: number, count: number): string {
  const own = count <= theme.series.length && theme.series[series];
  return own || `hsl(${265 - (235 * series) / (count - 1)}, 62%, ${theme === DARK ? 58 : 44}%)`;
}

/** The names and colours for a legend. Of a long scale, a few stand for the rest. */
export function legendOf(series: { name: string }[], theme: Theme): [string, string][] {
  const every = Math.ceil(series.length / 12);
  return series.flatMap(({ name }, i): [string, string][] =>
    name && i % every === 0 ? [[name, colourOf(theme, i, series.length)]] : [],
  );
}
