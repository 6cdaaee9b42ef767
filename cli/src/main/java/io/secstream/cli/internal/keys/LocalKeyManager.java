package io.secstream.cli.internal.keys;

import io.secstream.keymanager.internal.server.KeyServer;
import io.secstream.keymanager.internal.service.ConsolePages;
import io.secstream.keymanager.internal.service.StoreFolder;
import io.secstream.keymanager.internal.store.MasterKey;
import io.secstream.protocol.internal.keys.client.IdentityFolder;
import io.secstream.runtime.internal.kafka.KafkaAccess;
import java.net.URI;
import java.nio.file.Path;

/** The real key manager in this process, with its files in one folder. */
public final class LocalKeyManager implements AutoCloseable {
  private final Path folder;
  private final KafkaCloud cloud;
  private final KeyServer server;

  /** Makes a store, unless the folder has one. */
  public LocalKeyManager(Path folder, KafkaAccess kafka, KeyServer.Settings settings) {
    this(folder, kafka, settings, ConsolePages.NONE);
  }

  public LocalKeyManager(
      Path folder, KafkaAccess kafka, KeyServer.Settings settings, ConsolePages console) {
    this.folder = folder;
    MasterKey master = MasterKeys.current(folder.resolve("master.key")).fresh();
    StoreFolder store = new StoreFolder(folder.resolve("store"));
    if (!store.exists()) {
      store.create(master, new StoreFolder.FirstCallers(settings.url(), operator(), trusted()));
    }
    cloud = new KafkaCloud(kafka);
    server = KeyServer.start(store.open(master), cloud, settings, console);
  }

  public URI url() {
    return server.url();
  }

  public IdentityFolder operator() {
    return new IdentityFolder(folder.resolve("operator"));
  }

  public IdentityFolder trusted() {
    return new IdentityFolder(folder.resolve("trusted"));
  }

  @Override
  public void close() {
    try (cloud) {
      server.close();
    }
  }
}
