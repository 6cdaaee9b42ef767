package io.secstream.keymanager.internal.store;

import com.google.protobuf.ByteString;
import com.google.protobuf.MessageLite;
import com.google.protobuf.Parser;
import io.secstream.protocol.internal.wire.StoredApplication;
import io.secstream.protocol.internal.wire.StoredBackup;
import io.secstream.protocol.internal.wire.StoredCredential;
import io.secstream.protocol.internal.wire.StoredDevice;
import io.secstream.protocol.internal.wire.StoredEdition;
import io.secstream.protocol.internal.wire.StoredEpoch;
import io.secstream.protocol.internal.wire.StoredErrand;
import io.secstream.protocol.internal.wire.StoredGrant;
import io.secstream.protocol.internal.wire.StoredGroup;
import io.secstream.protocol.internal.wire.StoredHistory;
import io.secstream.protocol.internal.wire.StoredRecipientGroup;
import io.secstream.protocol.internal.wire.StoredScopeKey;
import io.secstream.protocol.internal.wire.StoredSettings;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Function;

/**
 * One kind of record in a store; see key_store.proto.
 *
 * @param holdsKeys whether it is sealed under the wrapping key
 * @param naming the parts that tell one record of the kind from another
 */
public record Kind<V extends MessageLite>(
    String label,
    Class<V> type,
    Parser<V> parser,
    boolean holdsKeys,
    Function<V, List<String>> naming) {
  public static final Kind<StoredSettings> SETTINGS =
      new Kind<>(
          "settings", StoredSettings.class, StoredSettings.parser(), true, only -> List.of());
  public static final Kind<StoredApplication> APP =
      new Kind<>(
          "app",
          StoredApplication.class,
          StoredApplication.parser(),
          true,
          app -> List.of(app.getName()));
  public static final Kind<StoredGroup> GROUP =
      new Kind<>(
          "group",
          StoredGroup.class,
          StoredGroup.parser(),
          false,
          group -> List.of(group.getApp(), group.getName()));
  public static final Kind<StoredEpoch> EPOCH =
      new Kind<>(
          "epoch",
          StoredEpoch.class,
          StoredEpoch.parser(),
          true,
          epoch -> List.of(epoch.getApp(), epoch.getGroup(), Integer.toString(epoch.getNumber())));
  public static final Kind<StoredDevice> DEVICE =
      new Kind<>(
          "device",
          StoredDevice.class,
          StoredDevice.parser(),
          false,
          device -> List.of(device.getApp(), device.getName()));
  public static final Kind<StoredCredential> CREDENTIAL =
      new Kind<>(
          "credential",
          StoredCredential.class,
          StoredCredential.parser(),
          false,
          credential -> List.of(hex(credential.getId())));
  public static final Kind<StoredEdition> EDITION =
      new Kind<>(
          "edition",
          StoredEdition.class,
          StoredEdition.parser(),
          true,
          edition -> List.of(edition.getTable().getApp(), Long.toString(edition.getEdition())));
  public static final Kind<StoredBackup> BACKUP =
      new Kind<>(
          "backup",
          StoredBackup.class,
          StoredBackup.parser(),
          false,
          backup -> List.of(backup.getName(), Long.toString(backup.getTimeMillis())));
  public static final Kind<StoredErrand> ERRAND =
      new Kind<>(
          "errand",
          StoredErrand.class,
          StoredErrand.parser(),
          false,
          errand -> List.of(Long.toString(errand.getNumber())));

  public static final Kind<StoredHistory> HISTORY =
      new Kind<>(
          "history",
          StoredHistory.class,
          StoredHistory.parser(),
          true,
          history -> List.of(history.getApp()));
  public static final Kind<StoredScopeKey> SCOPE_KEY =
      new Kind<>(
          "scope-key",
          StoredScopeKey.class,
          StoredScopeKey.parser(),
          true,
          key -> List.of(key.getApp(), Long.toHexString(key.getId())));
  public static final Kind<StoredGrant> GRANT =
      new Kind<>(
          "grant",
          StoredGrant.class,
          StoredGrant.parser(),
          false,
          grant -> List.of(hex(grant.getId())));
  public static final Kind<StoredRecipientGroup> RECIPIENT_GROUP =
      new Kind<>(
          "recipient-group",
          StoredRecipientGroup.class,
          StoredRecipientGroup.parser(),
          true,
          group ->
              List.of(
                  group.getCharter().getGroup().getApp(), group.getCharter().getGroup().getName()));

  static final List<Kind<?>> ALL =
      List.of(
          SETTINGS,
          APP,
          GROUP,
          EPOCH,
          DEVICE,
          CREDENTIAL,
          EDITION,
          BACKUP,
          ERRAND,
          HISTORY,
          SCOPE_KEY,
          GRANT,
          RECIPIENT_GROUP);

  /** How a credential's id is written in its record's name and in its certificates. */
  public static String hex(ByteString id) {
    return HexFormat.of().formatHex(id.toByteArray());
  }

  static Kind<?> of(MessageLite record) {
    return ALL.stream().filter(kind -> kind.type.isInstance(record)).findAny().orElseThrow();
  }

  List<String> nameOf(MessageLite record) {
    return naming.apply(type.cast(record));
  }
}
