
(() => {
  const root = document.documentElement, all = selector => [...document.querySelectorAll(selector)];
  // Storage throws in some private windows, and is then only missed.
  const stored = (key, value) => {
    try { return value ? localStorage.setItem(key, value) : localStorage.getItem(key); } catch { return null; }
  };
  root.classList.add('scripted');

  const themeKey = 'queenslab-theme';
  if (stored(themeKey)) root.dataset.theme = stored(themeKey);

  // A file cannot look for its neighbours without a request. So it takes itself for
  // one that was sent alone, until the index or a link from a neighbour says otherwise.
  const onDisk = !/^https?:$/.test(location.protocol), folderKey = 'queenslab-site:' + location.pathname.replace(/[^/]*$/, '');
  if (onDisk && !('page' in root.dataset)) stored(folderKey, 'yes');
  root.classList.toggle('alone', onDisk && 'page' in root.dataset && location.search != '?site' && !stored(folderKey));

  const links = () => {
    for (const a of all('a.page')) {
      a.dataset.to ??= a.getAttribute('href');
      if (root.classList.contains('alone')) a.removeAttribute('href');
      else if (onDisk) a.href = a.dataset.to.replace(/#|$/, '?site$&');
    }
    for (const button of all('.one-of button')) button.onclick = () => {
      const nav = button.closest('nav');
      root.classList.remove('alone');
      links();
      nav.querySelector('a').focus();
    };
  };

  const theme = () => {
    const button = document.querySelector('.bar .theme'), system = matchMedia('(prefers-color-scheme: dark)');
    const other = () => (root.dataset.theme ? root.dataset.theme == 'dark' : system.matches) ? 'light' : 'dark';
    const label = () => button.lastChild.textContent = other() == 'dark' ? 'Dark' : 'Light';
    button.onclick = () => { stored(themeKey, root.dataset.theme = other()); label(); };
    system.onchange = label;
    label();
  };

  const copyButtons = () => {
    for (const listing of all('.listing')) {
      const code = listing.querySelector('code'), button = listing.appendChild(document.createElement('button'));
      button.className = 'copy';
      button.textContent = 'Copy';
      button.ariaLive = 'polite';
      button.onclick = async () => {
        let copied = true;
        try {
          await navigator.clipboard.writeText(code.textContent);
        } catch { // there is no clipboard over plain http
          getSelection().selectAllChildren(code);
          copied = document.execCommand('copy');
        }
        button.textContent = copied ? 'Copied' : 'Selected';
        setTimeout(() => button.textContent = 'Copy', 1500);
      };
    }
  };

  const contents = () => {
    const menu = document.querySelector('.bar .menu');
    if (!menu) return;
    addEventListener('click', event => { if (event.target.closest('a') || !menu.contains(event.target)) menu.open = false; });
    menu.onkeydown = event => { if (event.key == 'Escape') { menu.open = false; menu.firstChild.focus(); } };
    const entries = all('.sections a').map(a => [a, document.getElementById(decodeURIComponent(a.hash.slice(1)))]);
    const follow = () => {
      const atEnd = scrollY > 0 && scrollY + innerHeight > root.scrollHeight - 2;
      const passed = entries.findLast(([, h]) => h?.offsetParent && h.getBoundingClientRect().top < innerHeight * (atEnd ? 1 : .3));
      for (const [a, h] of entries) a.ariaCurrent = h == passed?.[1] ? 'location' : null;
    };
    addEventListener('scroll', follow, {passive: true});
    follow();
  };

  // Safari lets the keyboard reach a box that scrolls only if it is told to.
  const scrollers = () => all('main :is(pre, .wide, .html, .formula, .long)').filter(box => box.scrollWidth > box.clientWidth).forEach(box => box.tabIndex = 0);

  // Paper cannot be clicked, so it gets the answers.
  let opened = [];
  addEventListener('beforeprint', () => (opened = all('main details:not(.fold, [open])')).forEach(d => d.open = true));
  // Nor can it scroll, so the style sheet makes what is too wide smaller.
  addEventListener('beforeprint', () => {
    const wide = all('main :is(table, math)'), widths = wide.map(e => e.style.width);
    wide.forEach(e => e.style.width = 'min-content');
    const ems = wide.map(e => e.scrollWidth / parseFloat(getComputedStyle(e).fontSize));
    wide.forEach((e, i) => { e.style.width = widths[i]; e.style.setProperty('--ems', `${ems[i] || 1}`); });
  });
  addEventListener('afterprint', () => opened.forEach(d => d.open = false));

  const download = () => {
    const file = document.querySelector('.file-link a');
    if (file) Object.assign(document.querySelector('.bar .download'), {href: file.href, download: file.download});
  };

  // A live page says when its text is whole, since megabytes of Go may be yet to come.
  const steps = [links, download, theme, copyButtons, contents, scrollers];
  const setUp = () => steps.splice(0).forEach(step => step());
  addEventListener('queenslab-text', setUp);
  addEventListener('DOMContentLoaded', setUp);
})();
