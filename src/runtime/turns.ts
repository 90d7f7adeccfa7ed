/** Makes a function that runs work one at a time for each key, in the order asked. */
export function createTurns() {
  const lastInLine = new Map<string, Promise<unknown>>();
  return <Result>(key: string, work: () => Promise<Result>): Promise<Result> => {
    const turn = (lastInLine.get(key) ?? Promise.resolve()).then(work, work);
    const leave = () => lastInLine.get(key) === turn && lastInLine.delete(key);
    lastInLine.set(key, turn);
    turn.then(leave, leave);
    return turn;
  };
}
