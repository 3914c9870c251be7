// The script of a survey.
import { startPage } from "../shell/start.js";
import { showSurvey } from "./page.js";

addEventListener("DOMContentLoaded", () => startPage(showSurvey));
