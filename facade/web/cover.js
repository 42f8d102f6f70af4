// What lies over the game: the progress bar, and then whatever ended it.

const element = (id) => document.getElementById(id);
const { dataset } = document.body;
const hasStopped = () => dataset.state === 'ended' || dataset.state === 'failed';

export const cover = {
  setProgress(share) {
    element('progress').value = share;
  },

  lift() {
    if (hasStopped()) return;
    dataset.state = 'playing';
    element('cover').hidden = true;
  },

  // Only the first cause is shown, as later ones follow from it.
  stop(state, message) {
    if (hasStopped()) return;
    dataset.state = state;
    element('message').textContent = message;
    element('progress').hidden = true;
    element('cover').hidden = false;
  },
};
