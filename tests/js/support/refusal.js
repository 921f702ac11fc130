/** Expects `action` to throw a TensorError with this code, and a message that has this text or pattern. */
function expectRefusal(action, code, message) {
  const matches = typeof message === 'string' ? expect.stringContaining : expect.stringMatching;
  expect(action).toThrow(expect.objectContaining({ name: 'TensorError', code, message: matches(message) }));
}

module.exports = { expectRefusal };
