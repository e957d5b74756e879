// An essay's cell holds the teacher's question, and then the student's answer. Only the answer is the student's to keep.

/** The sentence that stands where the answer goes. Stored work has it too, so it must stay known here. */
const essayPlaceholder = '*Double-click here, and replace this sentence with your answer.*';

/**
 * Returns what the student wrote.
 * @param {string} source
 * @param {string} asked the cell as they were given it, or its question alone
 */
function answerIn(source, asked) {
  const question = asked.replace(essayPlaceholder, '').trim() + '\n\n';
  if (source.startsWith(question)) return source.slice(question.length);
  // It was written in Jupyter, perhaps in the middle of the question. A paragraph that comes again is the student's.
  const given = new Set([...question.trim().split(/\n{2,}/), essayPlaceholder]);
  return source.split('\n\n').filter(paragraph => !given.delete(paragraph.trim())).join('\n\n');
}
