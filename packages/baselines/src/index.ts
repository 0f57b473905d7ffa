export { baseline, replicasFor, type BaselineName } from './stacks.ts';
