import { expect, test } from '@jest/globals';
import { countBy } from 'es-toolkit';
import { factsIn } from './facts.ts';
import { fillInQuestions } from './fill-in.ts';

const DAYS = ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday'];
const words = 'pump seal valve filter gasket bearing rotor nozzle sensor cable'.split(' ');

function questionsOn(ending: string, difficulty) {
  const material = words.flatMap((a) =>
    words.map((b) => ({ text: `The ${a} ${b} is replaced ${ending}.`, context: '' })),
  );
  const facts = factsIn(material);
  return fillInQuestions(facts, { count: facts.length, difficulty }, () => true);
}

test.each([
  ['every 90 days', 'easy'],
  ['every 90 days', 'medium'],
  ['after 37 hours', 'hard'],
  ['in 2019', 'medium'],
  ['at 12:30', 'hard'],
])('sorting the choices does not find the answer in "%s" (%s)', (ending, difficulty) => {
  const questions = questionsOn(ending, difficulty);
  const places = countBy(
    questions,
    ({ answer, wrong }) => wrong.filter((one) => parseFloat(one) < parseFloat(answer)).length,
  );
  expect(Object.keys(places)).toEqual(['0', '1', '2', '3']);
  expect(Math.max(...Object.values(places)) / questions.length).toBeLessThan(0.4);
});

test('a day is not the odd one out among its choices', () => {
  for (const { answer, wrong } of questionsOn('on Friday', 'hard')) {
    const days = [answer, ...wrong].map((day) => DAYS.indexOf(day));
    expect(days.filter((day) => days.includes((day + 1) % 7))).toHaveLength(3);
  }
});
