export { runFaultMatrix, type Cell, type FaultMatrix } from '@xpaxos/baselines/matrix';
