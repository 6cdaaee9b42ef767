package io.secstream.cli.internal.keys;

import io.secstream.keymanager.internal.server.KeyServer;
import io.secstream.keymanager.internal.service.Cloud;
import io.secstream.keymanager.internal.service.StoreFolder;
import io.secstream.keymanager.internal.store.KeyStore;
import io.secstream.runtime.internal.kafka.KafkaAccess;
import java.lang.reflect.Proxy;
import java.nio.file.Path;

/** The real key server, which ends as SIGKILL would just after one of its steps in Kafka. */
final class DyingKeyServer {
  static final int STATUS = 137;

  private DyingKeyServer() {}

  /**
   * Takes the keys' folder, the port, Kafka's address, and the name of a method of {@link Cloud}.
   */
  public static void main(String[] arguments) throws InterruptedException {
    Path folder = Path.of(arguments[0]);
    Cloud real = new KafkaCloud(KafkaAccess.at(arguments[2]));
    Cloud fatal =
        (Cloud)
            Proxy.newProxyInstance(
                Cloud.class.getClassLoader(),
                new Class<?>[] {Cloud.class},
                (proxy, method, values) -> {
                  Object result = method.invoke(real, values);
                  if (method.getName().equals(arguments[3])) {
                    Runtime.getRuntime().halt(STATUS);
                  }
                  return result;
                });
    KeyStore store =
        new StoreFolder(folder.resolve("store"))
            .open(MasterKeys.current(folder.resolve("master.key")).existing());
    KeyServer server =
        KeyServer.start(
            store, fatal, KeyServer.Settings.onLoopback(Integer.parseInt(arguments[1])));
    System.out.println("ready");
    server.join();
  }
}
