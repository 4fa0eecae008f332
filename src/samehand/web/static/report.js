// The report itself: in a frame on screen, and as a copy for paper, since a frame is cut off in print.

import { $, $$ } from "./dom.js";

const frame = $("iframe");
// The shadow root keeps the report's styles and the page's apart.
const paper = $("#paper").attachShadow({ mode: "closed" });

function fit() {
  frame.style.height = `${frame.contentDocument.documentElement.offsetHeight + 8}px`;
}

export async function showReport(html) {
  const copy = new DOMParser().parseFromString(html, "text/html").documentElement;
  for (const part of $$("head > :not(style)", copy)) part.remove();
  for (const style of $$("style", copy)) style.textContent = style.textContent.replaceAll(":root", "html");
  for (const details of $$("details", copy)) details.open = true;
  paper.replaceChildren(copy);
  await new Promise((onload) => Object.assign(frame, { onload, srcdoc: html }));
  frame.contentDocument.addEventListener("toggle", fit, true);
  frame.contentDocument.addEventListener("click", followLink);
  fit();
}

/** The frame has no address of its own, so a link within the report would load this page into it. */
function followLink(event) {
  const link = event.target.closest("a[href^='#']");
  if (!link) return;
  event.preventDefault();
  const target = frame.contentDocument.getElementById(link.hash.slice(1));
  target.closest("details")?.setAttribute("open", "");
  fit();
  target.focus({ preventScroll: true });
  target.scrollIntoView({ block: "center" });
}

/** Brings the first match in the report into view. */
export function scrollToPart(selector) {
  $(selector, frame.contentDocument)?.scrollIntoView();
}

addEventListener("resize", fit);
