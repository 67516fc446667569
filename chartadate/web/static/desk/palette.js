// The letters and marks that no keyboard has.

// The first nine have shortcuts.
export const LETTERS = [
  ["þ", "thorn"],
  ["ð", "eth"],
  ["æ", "ash"],
  ["ø", "o with stroke"],
  ["ſ", "long s"],
  ["⁊", "Tironian et"],
  ["ꝑ", "per, par"],
  ["ꝓ", "pro"],
  ["ꝯ", "con, com"],
  ["ꝫ", "et, -ue, -us"],
  ["ꝝ", "rum"],
  ["ꝛ", "round r"],
  ["ꝗ", "quod, qui"],
  ["ę", "e with tail"],
  ["ǫ", "o with tail"],
  ["å", "a with ring"],
  ["œ", "o and e joined"],
  ["ȝ", "yogh"],
  ["Þ", "capital thorn"],
  ["Ð", "capital eth"],
  ["Æ", "capital ash"],
  ["Ø", "capital o with stroke"],
  ["¶", "paragraph mark"],
  ["·", "raised point"],
];

// Each joins the letter before it.
export const COMBINING = [
  ["\u0304", "stroke above"],
  ["\u0303", "tilde above"],
  ["\u0301", "acute accent"],
  ["\u0307", "dot above"],
  ["\u0308", "two dots above"],
  ["\u035b", "zigzag above, for er"],
  ["\u0363", "a above"],
  ["\u0364", "e above"],
  ["\u0365", "i above"],
  ["\u0366", "o above"],
];

export const MARKS = [
  { key: "A", name: "Abbreviation", sample: "(abc)", before: "(", after: ")" },
  { key: "U", name: "Unclear", sample: "[abc?]", before: "[", after: "?]" },
  { key: "G", name: "Gap", sample: "[...]", before: "", after: "[...]" },
];
