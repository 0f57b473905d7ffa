export { isLoopback } from './links/plaintext.ts';
export { pinOf } from './node/pin.ts';
export { webSocketTransport } from './node/transport.ts';
export type { ConnectionOptions, HttpServer, TlsFiles, WebSocketTransportOptions } from './node/options.ts';
