export { webSocketTransport } from './node/transport.ts';
export type { WebSocketTransportOptions } from './node/transport.ts';
