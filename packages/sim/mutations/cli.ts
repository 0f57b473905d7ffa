// Removes each rule of the protocol in turn, and shows that a scenario then fails by real harm.
import { Argument, Command } from 'commander';
import { RULES, type Rule } from './rules.ts';
import { runScenarios } from './run-scenarios.ts';
import { judge } from './verdict.ts';

const NAME_WIDTH = Math.max(...RULES.map(({ name }) => name.length)) + 2;

function printRow(first: string, ...rest: string[]): void {
  console.log(first.padEnd(NAME_WIDTH) + rest.join(`\n${' '.repeat(NAME_WIDTH)}  `));
}

async function passUnpatched(rules: readonly Rule[]): Promise<boolean> {
  const outcomes = await runScenarios(rules, []);
  for (const [index, outcome] of outcomes.entries()) {
    if (outcome.state !== 'passed') printRow(rules[index]!.name, `${outcome.state}: ${outcome.error}`);
  }
  const passed = outcomes.filter(({ state }) => state === 'passed').length;
  console.log(`With every rule in place, ${passed} of ${rules.length} scenarios pass.\n`);
  return passed === rules.length;
}

async function catchMutants(rules: readonly Rule[]): Promise<boolean> {
  printRow('Mutant', 'Test, and what caught it');
  let caught = 0;
  for (const rule of rules) {
    const [outcome] = await runScenarios([rule], rule.patches);
    const { isCaught, text } = judge(rule, outcome!);
    printRow(rule.name, rule.scenario.join(': '), text);
    if (isCaught) caught++;
  }
  console.log(`\n${caught} of ${rules.length} mutants were caught.`);
  return caught === rules.length;
}

const program = new Command('sim:mutate')
  .description('Remove each rule of the protocol in turn, and show the scenario that then fails.')
  .addArgument(new Argument('[mutants...]', 'only these').choices(RULES.map(({ name }) => name)))
  .parse();
const chosen = RULES.filter(({ name }) => program.args.length === 0 || program.args.includes(name));
// Vitest sets an exit code whenever a test fails, which here is the good outcome.
process.exitCode = (await passUnpatched(chosen)) && (await catchMutants(chosen)) ? 0 : 1;
