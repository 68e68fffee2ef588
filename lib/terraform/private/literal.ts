/** Conversions between plain text, Terraform's JSON templates and its native syntax. */

const SHORT_ESCAPES: Record<string, string> = { '"': '\\"', "\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t" };

/**
 * Escapes text for use between double quotes.
 *
 * `$` and `%` become `\u` escapes wherever they could start a sequence: doubling them is ambiguous next to another
 * `$` or a token.
 */
export function quote(value: string): string {
  return value.replace(
    /["\\\p{Cc}]|[$%](?=[$%{]|$)/gu,
    (char) => SHORT_ESCAPES[char] ?? `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** One run of a template: literal text, or a whole `${...}` or `%{...}` sequence. */
export interface TemplatePart {
  readonly source: string;
  readonly isCode: boolean;
}

/** Splits a string of Terraform's JSON syntax into its text and its sequences. */
export function splitTemplate(template: string): TemplatePart[] {
  const parts: TemplatePart[] = [];
  const opening = /\$\$\{|%%\{|[$%]\{/g;
  let done = 0;
  for (let match = opening.exec(template); match; match = opening.exec(template)) {
    if (match[0].length === 2) {
      opening.lastIndex = endOfSequence(template, opening.lastIndex);
      parts.push({ source: template.slice(done, match.index), isCode: false });
      parts.push({ source: template.slice(match.index, opening.lastIndex), isCode: true });
      done = opening.lastIndex;
    }
  }
  parts.push({ source: template.slice(done), isCode: false });
  return parts.filter((part) => part.source !== "");
}

/** The native expression that has the value of a string of Terraform's JSON syntax. */
export function templateToExpression(template: string): string {
  const parts = splitTemplate(template);
  if (parts.length === 1 && parts[0].isCode && template.startsWith("$")) {
    const source = template.slice(2, -1);
    return isOperand(source) ? source : `(${source})`;
  }
  const unescaped = (source: string): string => source.replace(/([$%])\1\{/g, "$1{");
  return `"${parts.map((part) => (part.isCode ? part.source : quote(unescaped(part.source)))).join("")}"`;
}

/** Whether an expression has no operator outside its brackets, and so needs no parentheses. */
function isOperand(source: string): boolean {
  let depth = 0;
  for (let i = 0; i < source.length; i++) {
    const char = source[i];
    if (char === '"') {
      i = endOfString(source, i + 1) - 1;
    } else if ("([{".includes(char)) {
      depth++;
    } else if (")]}".includes(char)) {
      depth--;
    } else if (depth === 0 && !/[\w.-]/.test(char)) {
      return false;
    }
  }
  return true;
}

function endOfSequence(source: string, start: number): number {
  let i = start;
  while (i < source.length && source[i] !== "}") {
    i = source[i] === '"' ? endOfString(source, i + 1) : source[i] === "{" ? endOfSequence(source, i + 1) : i + 1;
  }
  return i + 1;
}

function endOfString(source: string, start: number): number {
  let i = start;
  while (i < source.length && source[i] !== '"') {
    const char = source[i];
    if (char === "\\") {
      i += 2;
    } else if ((char === "$" || char === "%") && source.startsWith(`${char}{`, i + 1)) {
      i += 3;
    } else if ((char === "$" || char === "%") && source[i + 1] === "{") {
      i = endOfSequence(source, i + 2);
    } else {
      i++;
    }
  }
  return i + 1;
}
