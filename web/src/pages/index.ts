import type { PageName } from "../link.ts";
import { board } from "./board.ts";
import { deal } from "./deal.ts";
import { dice } from "./dice.ts";
import { match } from "./match.ts";
import { model } from "./model.ts";
import type { Page } from "./page.ts";
import { wait } from "./wait.ts";

export const PAGES: Record<PageName, Page> = { dice, model, deal, board, match, wait };
