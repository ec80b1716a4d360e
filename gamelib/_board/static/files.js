// Files to and from the reader's own computer, which need not be the kernel's.

function download({ name, base64 }) {
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([bytes]));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 10_000);
}

// The bytes go as they are, since the kernel works out the encoding. One byte past the limit is
// enough for it to refuse a file.
async function chosenFile(input) {
  const part = input.files[0].slice(0, Number(input.dataset.limit) + 1);
  const bytes = new Uint8Array(await part.arrayBuffer());
  input.value = ""; // so that the same file can be chosen again
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}
