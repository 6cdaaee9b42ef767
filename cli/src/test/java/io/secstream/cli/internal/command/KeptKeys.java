package io.secstream.cli.internal.command;

import com.google.protobuf.ByteString;
import io.secstream.cli.internal.keys.MasterKeys;
import io.secstream.crypto.key.SecretBytes;
import io.secstream.keymanager.internal.AppKeys;
import io.secstream.keymanager.internal.KeySet;
import io.secstream.keymanager.internal.service.StoreFolder;
import io.secstream.keymanager.internal.store.KeyStore;
import io.secstream.keymanager.internal.store.Kind;
import io.secstream.protocol.internal.plan.PlanJson;
import io.secstream.protocol.internal.wire.KeyBundle;
import io.secstream.protocol.internal.wire.StoredApplication;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/** Reads the keys that {@code run --keep} left, as the key manager would give them out. */
final class KeptKeys {
  private KeptKeys() {}

  static KeyBundle trustedBundle(Path keys) throws IOException {
    try (KeyStore store =
        new StoreFolder(keys.resolve("store"))
            .open(MasterKeys.current(keys.resolve("master.key")).existing())) {
      StoredApplication app = store.call(() -> store.all(Kind.APP).findAny().orElseThrow());
      AppKeys derived =
          new AppKeys(
              PlanJson.read(app.getDefinition().getPlan()),
              secret(app.getPseudonymKey()),
              secret(app.getSealingKey()));
      List<KeySet> keySets =
          store.call(
              () ->
                  store
                      .all(Kind.EPOCH)
                      .map(
                          epoch ->
                              derived.keySet(
                                  epoch.getKeySet(),
                                  epoch.getGroup(),
                                  epoch.getNumber(),
                                  secret(epoch.getSecret())))
                      .toList());
      return KeyBundle.parseFrom(derived.forTrustedTier(keySets, Set.of()).toBytes().reveal());
    }
  }

  private static SecretBytes secret(ByteString bytes) {
    return SecretBytes.copyOf(bytes.toByteArray());
  }
}
