// All text reaches the page as text nodes. Nothing is ever parsed as HTML.

import { Lexer, type MarkedToken, type Token } from "marked";

export function byId<T extends HTMLElement>(id: string, type: new () => T): T {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${type.name} called ${id}`);
  return found;
}

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function button(label: string, onclick: () => void): HTMLButtonElement {
  return element("button", { type: "button", onclick }, label);
}

/** A message of the compiler's, whose only markup is code between backquotes. */
export function message(text: string): (Node | string)[] {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? element("code", {}, part) : part));
}

/** Links and images give only their words. */
export function markdown(text: string): (Node | string)[] {
  return render(Lexer.lex(text));
}

function render(tokens: Token[]): (Node | string)[] {
  return (tokens as MarkedToken[]).flatMap((token) => {
    switch (token.type) {
      case "paragraph":
      case "heading":
        return element("p", {}, ...render(token.tokens));
      case "em":
      case "strong":
        return element(token.type, {}, ...render(token.tokens));
      case "codespan":
        return element("code", {}, token.text);
      case "code":
        return element("pre", {}, token.text);
      case "table":
        return element("pre", {}, token.raw);
      case "list":
        return element("ul", {}, ...token.items.map((item) => element("li", {}, ...render(item.tokens))));
      default:
        return "tokens" in token ? render(token.tokens) : "text" in token ? token.text : [];
    }
  });
}
