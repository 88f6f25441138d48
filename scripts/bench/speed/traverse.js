// The least that a view must do: visit each node, and read its text. With `styles`, it also reads the properties that
// say whether an element's text can be seen. It returns the length of the text.
(styles) => {
  const properties = ["display", "visibility", "opacity", "position", "cursor", "fontSize", "color", "backgroundColor"];
  const visit = (node) => {
    if (node.nodeType === Node.TEXT_NODE) return node.data.length;
    if (styles && node.nodeType === Node.ELEMENT_NODE) {
      const style = getComputedStyle(node);
      if (properties.map((name) => style[name])[0] === "none") return 0;
    }
    let length = 0;
    for (let child = node.firstChild; child; child = child.nextSibling) length += visit(child);
    return length;
  };
  return visit(document.body);
};
