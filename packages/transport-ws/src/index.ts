export { webSocketTransport } from './node/transport.ts';
export type { HttpServer, WebSocketTransportOptions } from './node/transport.ts';
