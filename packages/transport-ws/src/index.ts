export { isLoopback } from './links/plaintext.ts';
export { pinOf } from './node/tls-binding.ts';
export { webSocketTransport } from './node/transport.ts';
export type { ConnectionOptions, HttpServer, TlsFiles, WebSocketTransportOptions } from './node/options.ts';
