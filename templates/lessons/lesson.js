// A lesson's script. It finds its work by the `data-` attributes in views.html.

function update(lesson) {
  for (const mark of lesson.querySelectorAll("[data-scroll]")) {
    const block = mark.dataset.scroll;
    mark.remove();
    // The figures need a moment to take their room.
    setTimeout(() => lesson.scrollIntoView({ block, behavior: "smooth" }), 300);
  }
}

function render({ el }) {
  let timer;
  let lesson;
  const changes = new MutationObserver(() => update(lesson));
  // A widget is rendered before it is put into its parent.
  const start = () => {
    lesson = el.closest(".hr-lesson");
    if (lesson) {
      changes.observe(lesson, { childList: true, subtree: true });
      update(lesson);
    } else {
      timer = setTimeout(start, 20);
    }
  };
  start();
  return () => {
    clearTimeout(timer);
    changes.disconnect();
  };
}

export default { render };
