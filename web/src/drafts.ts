/** The last few questions that were typed on each page, kept in this browser alone. */

import { isValues, type PageName, type Values } from "./link.ts";

export interface Draft {
  /** When work on it began, in milliseconds. */
  began: number;
  values: Values;
}

const MOST_DRAFTS = 8;
const key = (page: PageName) => `oddsmith/1/${page}`;

/** The latest first. */
export function drafts(page: PageName): Draft[] {
  try {
    const kept: Draft[] = JSON.parse(localStorage.getItem(key(page)) ?? "[]");
    return kept.filter((draft) => isValues(draft.values));
  } catch {
    return [];
  }
}

export function keep(page: PageName, draft: Draft): void {
  const others = drafts(page).filter(({ began }) => began !== draft.began);
  try {
    localStorage.setItem(key(page), JSON.stringify([draft, ...others].slice(0, MOST_DRAFTS)));
  } catch {
    // Storage is full or forbidden. The address still holds the question.
  }
}
