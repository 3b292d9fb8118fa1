// planlens-page.js: sets up the viewer of index.html from the page's URL.

import { talkToParent } from "./frame.js";

/**
 * The origin of a web address. Anything else, such as `*`, gives this page's own.
 * @param {string} address
 * @returns {string}
 */
function webOrigin(address) {
  return /^https?:\/\//.test(address) && URL.canParse(address) ? new URL(address).origin : location.origin;
}

/** @param {import("./planlens-viewer.js").PlanlensViewerElement} viewer */
function setUpPage(viewer) {
  const query = new URLSearchParams(location.search);
  const parentOrigin = webOrigin(query.get("origin") ?? "");
  const theme = query.get("theme");
  if (theme) viewer.setAttribute("theme", theme);
  const followSrc = () => {
    const src = new URLSearchParams(location.search).get("src");
    // Another origin that hears the events must not pick what this one fetches with its cookies.
    if (src && src !== viewer.getAttribute("src") && parentOrigin === location.origin) viewer.setAttribute("src", src);
  };
  followSrc();
  // After a reload, Back can lead to an address with a `src` that this page has not seen.
  window.addEventListener("popstate", followSrc);
  if (parent !== window && parentOrigin !== "null") talkToParent(viewer, parentOrigin);
}

document.querySelectorAll("planlens-viewer").forEach(setUpPage);
