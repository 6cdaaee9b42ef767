package io.secstream.benchmarks.internal.rotation;

import com.google.protobuf.MessageLite;
import io.secstream.cli.internal.keys.LocalKeyManager;
import io.secstream.keymanager.internal.server.KeyServer;
import io.secstream.protocol.internal.keys.client.IdentityFolder;
import io.secstream.protocol.internal.keys.client.KeyClient;
import io.secstream.protocol.internal.keys.client.Route;
import io.secstream.runtime.internal.kafka.KafkaAccess;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/**
 * Calls over mutual TLS. Each device makes its own key, keeps it on disk, and has its own
 * connections.
 */
final class TlsCalls implements KeyCalls {
  private static final Duration PAUSE = Duration.ofMillis(20);

  private final Path folder;
  private final LocalKeyManager server;
  private final KeyClient operator;

  TlsCalls(Path folder, KafkaAccess kafka) {
    this.folder = folder;
    server = new LocalKeyManager(folder.resolve("keys"), kafka, KeyServer.Settings.onLoopback(0));
    operator = new KeyClient(server.operator(), server.url());
  }

  @Override
  public <Q extends MessageLite, A extends MessageLite> A asOperator(Route<Q, A> route, Q request) {
    return operator.call(route, request);
  }

  @Override
  public Device enrol(String name, String token) {
    IdentityFolder identity = new IdentityFolder(folder.resolve(name));
    KeyClient.enrol(token, identity);
    KeyClient client = new KeyClient(identity, server.url());
    return request -> client.call(Route.BUNDLE, request);
  }

  @Override
  public void awaitUpkeep() {
    LockSupport.parkNanos(PAUSE.toNanos());
  }

  @Override
  public void close() {
    server.close();
  }
}
