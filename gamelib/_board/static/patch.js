// Bring a node's children into line with new markup. Nodes are changed in place, because
// replacing them would lose the keyboard focus, and any click between press and release.

const FIELDS = "input:not([type=file]), select, textarea";

function patch(node, markup) {
  const template = document.createElement("template");
  template.innerHTML = markup;
  patchChildren(node, template.content);
}

function patchChildren(node, wanted) {
  let old = node.firstChild;
  let fresh = wanted.firstChild;
  while (old || fresh) {
    const [nextOld, nextFresh] = [old?.nextSibling, fresh?.nextSibling];
    if (!fresh) old.remove();
    else if (!old) node.append(fresh);
    else patchNode(old, fresh);
    [old, fresh] = [nextOld, nextFresh];
  }
}

function patchNode(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  if (old.nodeName !== fresh.nodeName || old.type !== fresh.type) return old.replaceWith(fresh);
  if (old.nodeType === Node.TEXT_NODE) return void (old.data = fresh.data);

  const { value, checked } = fresh;
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const name of fresh.getAttributeNames()) {
    const wanted = fresh.getAttribute(name);
    if (old.getAttribute(name) !== wanted) old.setAttribute(name, wanted);
  }
  if (!old.hasAttribute("data-preview")) patchChildren(old, fresh); // the cursor fills that layer
  // Once touched, a field ignores its attributes. One that is being typed in or dragged knows best.
  if (typeof value === "string" && old.matches(FIELDS) && !old.inUse) {
    if (old.value !== value) old.value = value;
    if (old.type === "checkbox") old.checked = checked;
  }
}
