// JupyterLab calls a document clean when a save ends, even if it was edited after the save began. That
// edit would then never be autosaved, and closing the tab would lose it. This extension marks it unsaved again.
// It also makes saves take turns. Of two at once, one may take the other for another program's, and offer to revert.

/**
 * @template T
 * @typedef {{connect(slot: (sender: unknown, value: T) => void): void}} Signal
 */

/** @typedef {{save(): Promise<void>, saveState: Signal<string>, model: {dirty: boolean, contentChanged: Signal<void>}}} DocumentContext */
/** @typedef {{createNew(widget: unknown, context: DocumentContext): void}} WidgetExtension */

{
  /** @type {WidgetExtension} */
  const resave = {
    createNew(widget, context) {
      const {saveState, model} = context, save = context.save.bind(context);
      /** @type {Promise<void> | undefined} */
      let running;
      /** @type {Promise<void> | undefined} */
      let waiting;
      const saveInTurn = () => {
        if (!running) return running = save().finally(() => { running = undefined; });
        return waiting ??= running.catch(() => {}).then(saveNext);
      };
      /** @returns {Promise<void>} */
      const saveNext = () => {
        waiting = undefined;
        return saveInTurn();
      };
      context.save = saveInTurn;

      let isEdited = false;
      model.contentChanged.connect(() => { isEdited = true; });
      saveState.connect((_, state) => {
        // The contents are taken just after this signal, and taking them may touch the metadata.
        if (state === 'started') queueMicrotask(() => { isEdited = false; });
        if (state === 'completed' && isEdited) model.dirty = true;
      });
    },
  };

  const plugin = {
    id: 'queenslab:resave',
    autoStart: true,
    /** @param {{docRegistry: {addWidgetExtension(factory: string, extension: WidgetExtension): void}}} app */
    activate(app) {
      for (const factory of ['Notebook', 'Editor']) app.docRegistry.addWidgetExtension(factory, resave);
    },
  };

  // This is the form in which JupyterLab loads a prebuilt extension.
  const host = /** @type {{_JUPYTERLAB?: Record<string, object>}} */ (globalThis);
  // oxlint-disable-next-line no-underscore-dangle -- the name is JupyterLab's
  (host._JUPYTERLAB ??= {}).queenslab = {init() {}, get: async () => () => ({__esModule: true, default: plugin})};
}
