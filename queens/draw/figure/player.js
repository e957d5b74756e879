(tag, style) => {
  if (customElements.get(tag)) return;

  // These two undo packTexts and difference.
  const unpack = ({templates, texts}) => texts.map(([t, ...numbers]) =>
    templates[t].map((part, i) => part + (numbers[i] ?? '')).join(''));
  const patch = (before, edits) => {
    const now = [];
    for (let i = 0; i < edits.length; i++) {
      if (edits[i] >= 0) now.push(edits[i]);
      else now.push(...before.slice(edits[i + 1], edits[i + 1] - edits[i++]));
    }
    return now;
  };

  const playIcon = 'M4 2l10 6-10 6z', pauseIcon = 'M3 2h4v12H3zM9 2h4v12H9z';
  const button = (id, label, icon) => `<button id="${id}" aria-label="${label}" title="${label}">` +
    `<svg viewBox="0 0 16 16" aria-hidden="true"><path d="${icon}"/></svg></button>`;

  customElements.define(tag, class extends HTMLElement {
    disconnectedCallback() { this.pause?.(); }
    connectedCallback() {
      if (this.shadowRoot) return;
      const story = JSON.parse(this.dataset.story), texts = unpack(story), last = story.steps.length - 1;
      let frame = [];
      const frames = story.steps.map(([sentence, ...step]) =>
        frame = [[sentence], ...step.map((edits, i) => edits ? patch(frame[i + 1], edits) : frame[i + 1])]);

      const root = this.attachShadow({mode: 'open'}), $ = id => root.getElementById(id);
      root.innerHTML = `<style>${style}</style><slot></slot>
<div id="player" tabindex="0" role="group" aria-label="Step player. Arrow keys step, and Space plays.">
<div id="bar">${button('first', 'First step (Home)', 'M2 2h2v12H2zM14 2v12L5 8z')
}${button('back', 'Back (Left arrow)', 'M10 2l2 2-4 4 4 4-2 2-6-6z')}${button('play', 'Play', playIcon)
}${button('next', 'Forward (Right arrow)', 'M6 2L4 4l4 4-4 4 2 2 6-6z')}${button('last', 'Last step (End)', 'M12 2h2v12h-2zM2 2v12l9-6z')
}<select id="speed" aria-label="Speed"><option value="1200">Slow</option><option value="400">Brisk</option><option value="30">Fast</option></select>
<input id="slider" type="range" min="0" max="${last}" aria-label="Step"><span id="count"></span></div>
<div id="sentence"></div><div id="stage"></div></div>`;
      const panels = story.panels.map(([label, before]) => {
        const panel = $('stage').appendChild(document.createElement('div'));
        panel.className = before.startsWith('<svg') ? 'shapes' : 'lines';
        panel.setAttribute('role', panel.className == 'shapes' ? 'img' : 'group');
        panel.setAttribute('aria-label', label);
        return panel;
      });

      let at = 0, timer = 0;
      const go = step => {
        at = Math.max(0, Math.min(last, step));
        const [sentence, ...contents] = frames[at].map(ids => ids.map(id => texts[id]).join(''));
        $('sentence').textContent = sentence;
        $('count').textContent = `${at + 1} / ${last + 1}`;
        $('slider').value = at;
        if ($('stage').contains(root.activeElement)) $('player').focus({preventScroll: true}); // what has it is about to go
        panels.forEach((panel, i) => {
          panel.innerHTML = story.panels[i][1] + contents[i] + story.panels[i][2];
          const box = panel.firstChild, marked = box.querySelector('[data-follow]');
          if (marked) box.scrollTop = marked.offsetTop - box.clientHeight / 2;
          else if (i > 0) box.scrollTop = box.scrollHeight; // the latest output
        });
      };
      const playing = on => {
        clearInterval(timer);
        timer = on && setInterval(() => { go(at + 1); if (at == last) playing(false); }, $('speed').value);
        $('play').querySelector('path').setAttribute('d', on ? pauseIcon : playIcon);
        $('play').ariaLabel = $('play').title = on ? 'Pause (Space)' : 'Play (Space)';
        $('sentence').ariaLive = on ? 'off' : 'polite';
      };
      const jump = step => { playing(false); go(step); };
      const actions = {
        first: () => jump(0), back: () => jump(at - 1), next: () => jump(at + 1), last: () => jump(last),
        play: () => { if (!timer && at == last) go(0); playing(!timer); },
      };
      for (const id in actions) $(id).onclick = actions[id];
      $('slider').oninput = () => jump(+$('slider').value);
      $('speed').selectedIndex = last > 200 ? 2 : last > 50 ? 1 : 0;
      $('speed').onchange = () => playing(!!timer);
      this.pause = () => playing(false);

      // JupyterLab would take these keys, and the focus that a click gives. It keeps the others, such as Ctrl+S.
      const keys = {
        ArrowLeft: actions.back, ArrowRight: actions.next, Home: actions.first, End: actions.last, ' ': actions.play,
        PageUp: () => jump(at - 10), PageDown: () => jump(at + 10),
      };
      $('player').onkeydown = event => {
        if (event.ctrlKey || event.metaKey || event.altKey || event.shiftKey) return;
        const native = event.target == $('speed') || [' ', 'Enter'].includes(event.key) && event.target.localName == 'button';
        if (keys[event.key] || native) event.stopPropagation();
        if (keys[event.key] && !native) { event.preventDefault(); keys[event.key](); }
      };
      $('player').onmousedown = event => event.stopPropagation();
      jump(0);
    }
  });
}
