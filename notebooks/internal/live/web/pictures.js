// Saves a chart, a board or a player's present step as a picture for a report.

/** The most pixels that every browser allows a canvas. */
const largestCanvas = 16e6;

/** @param {Blob} blob */
function dataURL(blob) {
  return /** @type {Promise<string>} */ (new Promise(resolve => {
    const reader = new FileReader();
    reader.onloadend = () => resolve(String(reader.result));
    reader.readAsDataURL(blob);
  }));
}

/**
 * Returns a display as it now stands, in the HTML that figure.SVG reads.
 * @param {Element} box
 */
async function stillOf(box) {
  const copy = make('template', {innerHTML: box.innerHTML}).content, copies = copy.querySelectorAll('.queenslab-player');
  for (const [i, {shadowRoot}] of box.querySelectorAll('.queenslab-player').entries()) {
    if (!shadowRoot) continue;
    const still = make('div', {}, make('div', {}, shadowRoot.querySelector('#sentence')?.textContent ?? ''));
    for (const panel of shadowRoot.querySelectorAll('#stage > *')) {
      if (panel.matches('.shapes')) {
        const svg = new XMLSerializer().serializeToString(panel.children[0]);
        still.append(make('img', {src: await dataURL(new Blob([svg], {type: 'image/svg+xml'}))}));
      } else {
        still.appendChild(make('div', {innerHTML: panel.innerHTML})).style.display = 'inline-block';
      }
    }
    copies[i].replaceWith(still);
  }
  const revealed = copy.querySelector('queenslab-question details');
  if (revealed) copy.replaceChildren(...[...revealed.children].slice(2)); // past its summary and the answer
  for (const image of copy.querySelectorAll('img')) image.removeAttribute('alt'); // it may hold ">"
  // The sanitiser puts a space after each colon.
  for (const styled of copy.querySelectorAll('[style]')) styled.setAttribute('style', styled.getAttribute('style')?.replaceAll(': ', ':') ?? '');
  const holder = make('template', {});
  holder.content.append(copy);
  return holder.innerHTML;
}

/**
 * Draws at twice the size, so that it is sharp in print.
 * @param {Blob} svg
 * @returns {Promise<Blob | null>}
 */
async function asPNG(svg) {
  const image = make('img', {src: await dataURL(svg)});
  await image.decode();
  const scale = Math.min(2, Math.sqrt(largestCanvas / image.width / image.height));
  const canvas = make('canvas', {width: image.width * scale, height: image.height * scale});
  canvas.getContext('2d')?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Promise(resolve => canvas.toBlob(resolve));
}

/**
 * Puts the buttons below each of a cell's displays that holds a figure of ours.
 * @param {Cell} cell
 */
function offerPictures(cell) {
  for (const box of cell.element.querySelectorAll('.outputs > .html:has(img[src^="data:image/svg"]:not(.paper))')) {
    if (box.nextElementSibling?.matches('.saving')) continue;
    const save = async (/** @type {'png' | 'svg'} */ format) => {
      const {sheet} = cell, reply = await sheet.runtime.ask({op: 'picture', text: await stillOf(box)});
      const svg = new Blob([reply.text ?? ''], {type: 'image/svg+xml'});
      const picture = format === 'svg' ? svg : await asPNG(svg).catch(() => null);
      if (reply.error || !picture) return notify('picture', `The picture was not saved: ${reply.error ?? 'this browser cannot draw it; try SVG'}.`);
      saveAs(`${sheet.store.notebook.replace(/\.ipynb$/, '')}-cell-${sheet.present.indexOf(cell) + 1}.${format}`, picture);
    };
    box.after(make('div', {className: 'saving'}, 'Save picture as', button('PNG', () => save('png')), button('SVG', () => save('svg'))));
  }
}
