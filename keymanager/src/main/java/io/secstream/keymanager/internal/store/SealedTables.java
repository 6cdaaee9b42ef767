package io.secstream.keymanager.internal.store;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.MessageLite;
import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.wire.AuditEntry;
import io.secstream.protocol.internal.wire.StoreSummary;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A store's records and audit log as sealed rows; see key_store.proto. Not thread-safe. */
final class SealedTables {
  private static final int AUDIT_PAGE = 10_000;

  private final Database database;
  private final byte[] digest = new byte[Seals.ID_BYTES];
  private Seals seals = Seals.random();
  private long auditEntries;

  SealedTables(Database database) {
    this.database = database;
  }

  void create(MasterKey master) throws SQLException {
    database.change(
        "CREATE TABLE head (version INTEGER NOT NULL, keys BLOB NOT NULL, summary BLOB NOT NULL)");
    database.change(
        "CREATE TABLE records (id BLOB PRIMARY KEY, kind TEXT NOT NULL, sealed BLOB NOT NULL)");
    database.change("CREATE TABLE audit (number INTEGER PRIMARY KEY, sealed BLOB NOT NULL)");
    database.change(
        "INSERT INTO head VALUES (?, ?, x'')", Format.KEY_STORE.version(), seals.wrap(master));
  }

  /** Hands on every record, and throws unless they are just those that were last committed. */
  void load(MasterKey master, Consumer<MessageLite> records)
      throws SQLException, InvalidProtocolBufferException {
    database.query(head -> Format.KEY_STORE.require(head.getInt(1)), "SELECT version FROM head");
    List<StoreSummary> summaries = new ArrayList<>();
    database.query(
        head -> {
          seals = Seals.unwrap(bytes(head, 1), master);
          summaries.add(seals.openSummary(bytes(head, 2)));
        },
        "SELECT keys, summary FROM head");
    if (summaries.size() != 1) {
      throw KeyStoreException.damaged("it has no head");
    }
    database.query(
        check -> require("ok".equals(check.getString(1)), "its pages are out of order"),
        "PRAGMA integrity_check(1)");
    database.query(
        row -> {
          Kind<?> kind = kind(row.getString(2));
          MessageLite record = seals.open(kind, bytes(row, 1), bytes(row, 3));
          require(
              Arrays.equals(seals.id(kind, kind.nameOf(record)), bytes(row, 1)),
              "a record is of another kind");
          records.accept(record);
          seals.toggle(bytes(row, 3), digest);
        },
        "SELECT id, kind, sealed FROM records");
    require(
        summaries.get(0).getDigest().equals(ByteString.copyFrom(digest)),
        "a record is missing or out of date");
    database.query(
        row ->
            require(
                seals.openAudit(++auditEntries, bytes(row, 2)).getNumber() == row.getLong(1),
                "its audit log is out of order"),
        "SELECT number, sealed FROM audit ORDER BY number");
    require(auditEntries == summaries.get(0).getAuditEntries(), "its audit log is cut short");
  }

  void put(MessageLite record) throws SQLException, InvalidProtocolBufferException {
    Kind<?> kind = Kind.of(record);
    byte[] id = forget(record);
    byte[] sealed = seals.seal(kind, id, record);
    seals.toggle(sealed, digest);
    database.change("INSERT OR REPLACE INTO records VALUES (?, ?, ?)", id, kind.label(), sealed);
  }

  void remove(MessageLite record) throws SQLException, InvalidProtocolBufferException {
    database.change("DELETE FROM records WHERE id = ?", (Object) forget(record));
  }

  void append(AuditEntry.Builder entry) throws SQLException {
    entry.setNumber(++auditEntries);
    database.change("INSERT INTO audit VALUES (?, ?)", auditEntries, seals.seal(entry.build()));
  }

  /** A page of the audit log, which is empty past its end. */
  List<AuditEntry> audit(long from) throws SQLException, InvalidProtocolBufferException {
    List<AuditEntry> page = new ArrayList<>();
    database.query(
        row -> page.add(seals.openAudit(row.getLong(1), bytes(row, 2))),
        "SELECT number, sealed FROM audit WHERE number >= ? ORDER BY number LIMIT ?",
        from,
        AUDIT_PAGE);
    return page;
  }

  /** Seals the records that hold keys anew. Any copy of the old ones is then of no use. */
  void replaceWrappingKey(MasterKey master, List<MessageLite> keyRecords)
      throws SQLException, InvalidProtocolBufferException {
    reseal(seals.withNewWrappingKey(), master, keyRecords);
  }

  /** Leaves nothing that an earlier master key, or the keys that it wrapped, would open. */
  void replaceAllKeys(MasterKey master, List<MessageLite> records)
      throws SQLException, InvalidProtocolBufferException {
    Seals next = Seals.random();
    for (long from = 1; from <= auditEntries; from += AUDIT_PAGE) {
      for (AuditEntry entry : audit(from)) {
        database.change(
            "UPDATE audit SET sealed = ? WHERE number = ?", next.seal(entry), entry.getNumber());
      }
    }
    database.change("DELETE FROM records");
    Arrays.fill(digest, (byte) 0);
    reseal(next, master, records);
  }

  void commit() throws SQLException {
    if (database.hasChanges()) {
      StoreSummary summary =
          StoreSummary.newBuilder()
              .setDigest(ByteString.copyFrom(digest))
              .setAuditEntries(auditEntries)
              .build();
      database.change("UPDATE head SET summary = ?", (Object) seals.seal(summary));
      database.commit();
    }
  }

  private void reseal(Seals next, MasterKey master, List<MessageLite> records)
      throws SQLException, InvalidProtocolBufferException {
    database.change("UPDATE head SET keys = ?", (Object) next.wrap(master));
    seals = next;
    for (MessageLite record : records) {
      put(record);
    }
  }

  /** Takes the stored state of a record out of the digest, and returns its id. */
  private byte[] forget(MessageLite record) throws SQLException, InvalidProtocolBufferException {
    Kind<?> kind = Kind.of(record);
    byte[] id = seals.id(kind, kind.nameOf(record));
    database.query(
        row -> seals.toggle(bytes(row, 1), digest),
        "SELECT sealed FROM records WHERE id = ?",
        (Object) id);
    return id;
  }

  private static Kind<?> kind(@Nullable String label) {
    return Kind.ALL.stream()
        .filter(kind -> kind.label().equals(label))
        .findAny()
        .orElseThrow(() -> KeyStoreException.damaged("a record is of no known kind"));
  }

  private static byte[] bytes(ResultSet row, int column) throws SQLException {
    return Objects.requireNonNullElse(row.getBytes(column), new byte[0]);
  }

  private static void require(boolean sound, String damage) {
    if (!sound) {
      throw KeyStoreException.damaged(damage);
    }
  }
}
