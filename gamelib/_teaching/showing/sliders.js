// Shows the sliders and the kernel's picture, and reports where the sliders stand.

const add = (parent, tag, members = {}) =>
  parent.appendChild(Object.assign(document.createElement(tag), members));

function addSlider(root, model, { name, labels }, index) {
  const row = add(root, "label", { style: "display: flex; gap: 1em; align-items: center" });
  add(row, "span", { textContent: name, style: "min-width: 7em; text-align: right" });
  const style = "flex: 0 1 22em; min-width: 0; height: 2em";
  const slider = add(row, "input", { type: "range", max: labels.length - 1, style });
  const readout = add(row, "b");
  const read = () => (slider.ariaValueText = readout.textContent = labels[slider.value]);
  const follow = () => {
    slider.value = model.get("_places")[index];
    read();
  };
  slider.oninput = read;
  slider.onchange = () => {
    model.set("_places", model.get("_places").with(index, Number(slider.value)));
    model.save_changes();
  };
  model.on("change:_places", follow);
  follow();
}

function render({ model, el }) {
  keepPictures(model, el);
  const root = add(el, "div", { className: "gl-sliders" });
  root.dataset.lmSuppressShortcuts = "true"; // the arrow keys are for the slider
  model.get("_knobs").forEach((knob, index) => addSlider(root, model, knob, index));
  const trouble = add(root, "div", { role: "alert" });
  const image = add(root, "img", { style: "max-width: 100%" });
  const paint = () => {
    const { png, width, title } = model.get("_picture");
    Object.assign(image, { src: `data:image/png;base64,${png}`, width, alt: title });
    trouble.textContent = model.get("_trouble");
  };
  model.on("change:_picture", paint);
  model.on("change:_trouble", paint);
  paint();
}

export default { render };
