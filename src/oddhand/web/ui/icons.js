/** Line icons on a 24 by 24 grid. */

import { svg } from "../lib/dom.js";

const RING = "M12 3a9 9 0 1 0 0 18a9 9 0 0 0 0-18";

const PATHS = {
  back: "M15 5l-7 7l7 7",
  book: "M12 6.5C10 5 7 4.5 3.5 5v13c3.5-.5 6.5 0 8.5 1.5c2-1.5 5-2 8.5-1.5V5C17 4.5 14 5 12 6.5v13",
  bot: "M7 8h10a3 3 0 0 1 3 3v5a3 3 0 0 1-3 3H7a3 3 0 0 1-3-3v-5a3 3 0 0 1 3-3M12 8V4M9 12.5v2M15 12.5v2",
  chart: "M4 4v16h16M7.5 15l4-5l3 3L20 6",
  chat: "M6 4h12a3 3 0 0 1 3 3v7a3 3 0 0 1-3 3h-6l-5 4v-4H6a3 3 0 0 1-3-3V7a3 3 0 0 1 3-3",
  clock: `${RING}M12 7v5l3.5 2`,
  close: "M6 6l12 12M18 6L6 18",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  crown: "M5 18L3.5 7L9 11l3-6l3 6l5.5-4L19 18z",
  download: "M12 4v11M7 10l5 5l5-5M5 20h14",
  exit: "M10 4H5v16h5M10 12h10M16 8l4 4l-4 4",
  eye: "M2 12q10-13 20 0q-10 13-20 0M12 9.5a2.5 2.5 0 1 0 0 5a2.5 2.5 0 0 0 0-5",
  falling: "M4 7l6 6l3-3l7 7M20 11v6h-6",
  flag: "M6 21V4h12l-3 4.5l3 4.5H6",
  flask: "M9 3h6M10 3v6L4.5 19q-.5 2 1.5 2h12q2 0 1.5-2L14 9V3M7 15h10",
  forward: "M9 5l7 7l-7 7",
  hint: "M9 17c0-3-3-3.5-3-8a6 6 0 0 1 12 0c0 4.5-3 5-3 8zM10 21h4",
  home: "M3 11l9-7.5l9 7.5M5.5 9.5V20H10v-5h4v5h4.5V9.5",
  learn: "M2 9l10-5l10 5l-10 5zM6 11.5V17q6 4 12 0v-5.5",
  link: "M9.5 14.5l5-5M11 7l2-2a4.2 4.2 0 0 1 6 6l-2 2M13 17l-2 2a4.2 4.2 0 0 1-6-6l2-2",
  menu: "M4 6h16M4 12h16M4 18h16",
  minus: "M6 12h12",
  more: "M12 5v1M12 11.5v1M12 18v1",
  pause: "M8 5v14M16 5v14",
  pencil: "M4 20l1-5L16 4l4 4L9 19zM13.5 6.5l4 4",
  people:
    "M9 4.5a3.5 3.5 0 1 0 0 7a3.5 3.5 0 0 0 0-7M2.5 20c0-7 13-7 13 0M16 4.7c4 1 4 5.6 0 6.6M18 15q3.5 1.3 3.5 5",
  phone: "M8 3h8a2 2 0 0 1 2 2v14a2 2 0 0 1-2 2H8a2 2 0 0 1-2-2V5a2 2 0 0 1 2-2M11 17.5h2",
  play: "M7 4.5v15L19 12z",
  plus: "M6 12h12M12 6v12",
  printer: "M7 9V4h10v5M7 17H4V9h16v8h-3M7 14h10v6H7z",
  rising: "M4 17l6-6l3 3l7-7M20 13V7h-6",
  screen: "M3 5h18v11H3zM8 20h8M12 16v4",
  send: "M12 19V5M6 11l6-6l6 6",
  sliders: "M4 7h9M17 7h3M4 17h3M11 17h9M15 5a2 2 0 1 0 0 4a2 2 0 0 0 0-4M9 15a2 2 0 1 0 0 4a2 2 0 0 0 0-4",
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13M10 11v5M14 11v5",
  undo: "M8 4L3.5 8.5L8 13M4 8.5h10.5a5.5 5.5 0 0 1 0 11H9",
  up: "M6 15l6-6l6 6",
  upload: "M12 15V4M7 9l5-5l5 5M5 20h14",
};

/** @typedef {keyof typeof PATHS} IconName */

/** @param {IconName} name */
export function icon(name) {
  return svg(
    "svg",
    { class: "icon", viewBox: "0 0 24 24", "aria-hidden": true },
    svg("path", { d: PATHS[name] }),
  );
}
