/** An answer's charts as one file, with its title and legends, on white. */

import type { Answer, Diagram } from "../python/messages.ts";
import { chart } from "./chart.ts";
import { LIGHT, legendOf } from "./theme.ts";

const [WIDTH, MARGIN, SHARPNESS] = [800, 28, 2];

function svg(tag: string, attributes: Record<string, string | number>, text = ""): SVGElement {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.textContent = text;
  return element;
}

export function asSvg(answer: Answer, diagrams: Diagram[]): Blob {
  const parts: SVGElement[] = [];
  let y = MARGIN / 2;

  function write(text: string, size: number, style: Record<string, string>): void {
    const most = Math.floor(WIDTH / size / 0.58);
    for (const line of text.match(new RegExp(`\\S.{0,${most}}(?=\\s|$)|\\S{1,${most}}`, "gu")) ??
      []) {
      y += size * 1.45;
      parts.push(svg("text", { x: MARGIN, y, "font-size": size, ...style }, line));
    }
  }

  write(answer.title, 20, { "font-weight": "600" });
  write(answer.subtitle, 13, { fill: LIGHT.muted });
  for (const diagram of diagrams) {
    y += 14;
    write(diagram.title, 15, { "font-weight": "600" });
    let x = Number.POSITIVE_INFINITY;
    for (const [name, fill] of legendOf(diagram.series, LIGHT)) {
      const room = 34 + 7.4 * name.length;
      if (x + room > WIDTH) [x, y] = [MARGIN, y + 22];

      parts.push(svg("rect", { x, y: y - 11, width: 12, height: 12, rx: 3, fill }));
      parts.push(svg("text", { x: x + 18, y, "font-size": 13 }, name));
      x += room;
    }
    const drawn = chart(diagram, WIDTH, LIGHT);
    drawn.setAttribute("x", String(MARGIN));
    drawn.setAttribute("y", String(y + 12));
    drawn.setAttribute("overflow", "visible");
    parts.push(drawn);
    y += 12 + Number(drawn.getAttribute("height"));
  }
  const size = { width: WIDTH + 2 * MARGIN, height: Math.ceil(y + MARGIN) };
  const whole = svg("svg", { ...size, "font-family": "system-ui, sans-serif", fill: LIGHT.ink });
  whole.append(svg("rect", { ...size, fill: LIGHT.paper }), ...parts);
  return new Blob([new XMLSerializer().serializeToString(whole)], { type: "image/svg+xml" });
}

export async function asPng(answer: Answer, diagrams: Diagram[]): Promise<Blob> {
  const image = new Image();
  image.src = URL.createObjectURL(asSvg(answer, diagrams));
  await image.decode();
  URL.revokeObjectURL(image.src);
  const canvas = new OffscreenCanvas(image.width * SHARPNESS, image.height * SHARPNESS);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}
