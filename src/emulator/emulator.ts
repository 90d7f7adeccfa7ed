import { once } from 'node:events';
import { type AddressInfo, createServer, isIPv6, type Server, type Socket } from 'node:net';
import grpc from '@grpc/grpc-js';
import { systemClock } from '../runtime/clock.ts';
import { createGrpcServer } from './grpc-server.ts';
import { createGkeModel, type GkeModel, type ModelOptions } from './model.ts';
import { bindRpcs } from './protos.ts';
import { createRestServer } from './rest-server.ts';
import { messageOf } from './status.ts';

export interface EmulatorOptions extends Partial<ModelOptions> {
  host?: string;
  /** For gRPC. 0 takes any free port. */
  port?: number;
  restPort?: number;
}

export interface Emulator {
  grpcUrl: string;
  restUrl: string;
  model: GkeModel;
  close(): Promise<void>;
}

/** Serves one model of GKE over gRPC and REST. */
export async function startEmulator(options: EmulatorOptions = {}): Promise<Emulator> {
  const { host = '127.0.0.1', port = 0, restPort = 0, clock = systemClock, random = Math.random } = options;
  const model = createGkeModel({ ...options, clock, random });
  const rpcs = bindRpcs(model);
  const restServer = createRestServer(model, rpcs);
  const grpcServer = createGrpcServer(rpcs);
  // gRPC's own listener prints to the terminal when it can't bind, and hides the cause inside a message.
  const injector = grpcServer.createConnectionInjector(grpc.ServerCredentials.createInsecure());
  const sockets = new Set<Socket>();
  const grpcListener = createServer({ noDelay: true }, (socket) => {
    sockets.add(socket.once('close', () => sockets.delete(socket)));
    injector.injectConnection(socket);
  });

  async function close(): Promise<void> {
    const grpcClosed = new Promise((resolve) => grpcListener.close(resolve));
    // The connections go first: a caller sees a server that went away, as code 14.
    for (const socket of sockets) socket.destroy();
    grpcServer.forceShutdown();
    await Promise.all([grpcClosed, restServer.close(), model.close()]);
  }

  async function listen(protocol: string, server: Server, wanted: number, bind: () => Promise<unknown>) {
    const address = isIPv6(host) ? `[${host}]` : host;
    try {
      await bind();
    } catch (cause) {
      await close();
      const isTaken = (cause as NodeJS.ErrnoException).code === 'EADDRINUSE';
      const why = isTaken ? 'the port is in use. Stop what is using it, or choose another.' : messageOf(cause);
      throw new Error(`The emulator can't serve ${protocol} on ${address}:${wanted}: ${why}`, { cause });
    }
    return `http://${address}:${(server.address() as AddressInfo).port}`;
  }

  const grpcUrl = await listen('gRPC', grpcListener, port, () => once(grpcListener.listen(port, host), 'listening'));
  const restUrl = await listen('REST', restServer.server, restPort, () => restServer.listen({ host, port: restPort }));
  return { grpcUrl, restUrl, model, close };
}
