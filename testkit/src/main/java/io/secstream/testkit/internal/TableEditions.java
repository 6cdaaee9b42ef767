package io.secstream.testkit.internal;

import com.google.protobuf.ByteString;
import io.secstream.device.internal.TableEncryptor;
import io.secstream.keymanager.internal.KeySet;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.TablePlan;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.wire.TableChunk;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Every edition of a driver's tables, encrypted under each key set as in the {@code tables} topic.
 */
final class TableEditions {
  private record Edition(String table, List<List<Value>> rows) {}

  private final GroupKeys keys;
  private final List<Edition> editions = new ArrayList<>();
  private final List<TableChunk> chunks = new ArrayList<>();

  TableEditions(GroupKeys keys) {
    this.keys = keys;
  }

  /** Adds an edition, and returns the mark that announces it. */
  byte[] add(Plan plan, String name, List<? extends Map<String, ?>> rows, long fromMillis) {
    TablePlan table = plan.table(name);
    // The contract's last field is the time that no row has.
    int given = table.contract().fields().size() - 1;
    List<List<Value>> values =
        rows.stream().map(row -> table.contract().inFieldOrder(row).subList(0, given)).toList();
    TableEncryptor checked = new TableEncryptor(table, values);
    int edition = editions.size();
    editions.add(new Edition(name, values));
    keys.epochs().forEach(keySet -> encrypt(plan, edition, keySet));
    return checked.mark(edition, fromMillis);
  }

  /** Encrypts all editions so far under a new key set. */
  void encryptUnder(KeySet keySet, Plan plan) {
    for (int edition = 0; edition < editions.size(); edition++) {
      encrypt(plan, edition, keySet);
    }
  }

  void deleteUnder(long keySet) {
    chunks.removeIf(chunk -> chunk.getKeySet() == keySet);
  }

  List<TableChunk> chunksOf(String table, long edition) {
    return chunks.stream()
        .filter(chunk -> chunk.getTable().equals(table) && chunk.getEdition() == edition)
        .toList();
  }

  Stream<ByteString> records() {
    return chunks.stream().map(TableChunk::toByteString);
  }

  private void encrypt(Plan plan, int number, KeySet keySet) {
    Edition edition = editions.get(number);
    for (TablePlan table : plan.latestOf(keySet.generation()).orElseThrow().tables()) {
      if (table.name().equals(edition.table())) {
        chunks.addAll(
            new TableEncryptor(table, edition.rows())
                .encrypt(number, keys.forTable(table.name(), keySet)));
      }
    }
  }
}
