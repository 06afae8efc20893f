// One line of news under the toolbar, which lasts until it is closed or the program changes.

import { button, byId, element } from "./dom.ts";

const notice = byId("notice", HTMLElement);

export function notify(text: string, ...controls: HTMLElement[]): void {
  notice.replaceChildren(element("span", {}, text.trim()), ...controls, button("Close", dismiss));
}

export function dismiss(): void {
  notice.replaceChildren();
}
