package io.secstream.keymanager.internal.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.secstream.crypto.InvalidCiphertextException;
import io.secstream.keymanager.internal.store.KeyStoreException.Problem;
import io.secstream.protocol.internal.wire.AuditEntry;
import io.secstream.protocol.internal.wire.StoredDevice;
import io.secstream.protocol.internal.wire.StoredEpoch;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Clock;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeyStoreTest {
  private static final ByteString SECRET =
      ByteString.copyFromUtf8("a-planted-secret-of-some-epoch!!");
  private static final StoredEpoch EPOCH =
      StoredEpoch.newBuilder()
          .setApp("billing")
          .setGroup("north")
          .setNumber(1)
          .setSecret(SECRET)
          .build();

  private final MasterKey master = newMaster();

  @TempDir Path directory;
  private Path file;

  @BeforeEach
  void fill() throws IOException {
    file = Files.createFile(directory.resolve("keys ?#%.db"));
    try (KeyStore store = KeyStore.create(file, master, Clock.systemUTC())) {
      store.run(
          () -> {
            store.put(EPOCH.toBuilder());
            store.put(device("planted-bakery"));
            store.put(device("planted-mill"));
            store.audit("owner", "token", "billing", "planted-bakery");
            store.audit("owner", "token", "billing", "planted-mill");
          });
    }
  }

  @Test
  void recordsComeBackAndTheFileShowsNoneOfThem() throws IOException {
    assertWhole(file, master);
    assertThat(new String(Files.readAllBytes(file), StandardCharsets.ISO_8859_1))
        .doesNotContain("planted", "billing", "north");
  }

  @Test
  void aWrongKeyIsToldFromDamageAndChangesNothing() throws IOException {
    byte[] before = Files.readAllBytes(file);

    assertRefused(newMaster(), Problem.WRONG_KEY, "master key is wrong");
    assertRefused(
        LocalMasterKey.ofPassphrase("a long passphrase"), Problem.WRONG_KEY, "not a passphrase");
    assertThat(file).hasBinaryContent(before);
  }

  @Test
  void aPassphraseOpensTheStoreHoweverItsAccentsAreComposed() {
    try (KeyStore store = open(file, master)) {
      store.run(
          () -> store.replaceMasterKey(LocalMasterKey.ofPassphrase("caf\u00e9 by the river")));
    }

    assertWhole(file, LocalMasterKey.ofPassphrase("cafe\u0301 by the river"));
    assertRefused(
        LocalMasterKey.ofPassphrase("cafe by the river"), Problem.WRONG_KEY, "passphrase is wrong");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "DELETE FROM records WHERE kind = 'device' AND rowid = (SELECT MAX(rowid) FROM records)",
        "UPDATE records SET kind = 'group' WHERE kind = 'device'",
        "UPDATE records SET sealed = NULLIF(x'00', 1)",
        "DELETE FROM audit WHERE number = 1",
        "DELETE FROM audit WHERE number = 2",
        "DELETE FROM head",
        "UPDATE head SET keys = x''",
        "DROP TABLE audit"
      })
  void aRemovedOrAlteredRowIsDamage(String statement) throws SQLException {
    execute(statement);

    assertRefused(master, Problem.DAMAGED, "damaged");
  }

  @Test
  void aRecordPutBackToItsEarlierStateIsDamage() throws SQLException {
    execute("CREATE TABLE earlier AS SELECT * FROM records");
    try (KeyStore store = open(file, master)) {
      store.run(() -> store.put(device("planted-mill").setRevokedMillis(1)));
    }
    execute("INSERT OR REPLACE INTO records SELECT * FROM earlier");

    assertRefused(master, Problem.DAMAGED, "out of date");
  }

  @Test
  void aChangedByteOrACutIsRefusedOrHarmless() throws IOException {
    byte[] sound = Files.readAllBytes(file);
    Random random = new Random(5);
    int[] used = IntStream.range(0, sound.length).filter(i -> sound[i] != 0).toArray();
    int refused = 0;
    for (int round = 0; round < 200; round++) {
      byte[] changed =
          Arrays.copyOf(sound, round % 10 == 0 ? random.nextInt(sound.length) : sound.length);
      if (changed.length == sound.length) {
        changed[used[random.nextInt(used.length)]] ^= (byte) (1 << random.nextInt(8));
      }
      Files.write(file, changed);
      try {
        assertWhole(file, master);
      } catch (KeyStoreException e) {
        assertThat(e.problem()).isNotEqualTo(Problem.WRONG_KEY);
        refused++;
      }
    }
    assertThat(refused).isGreaterThan(100);
  }

  @Test
  void aNewerStoreAsksForAnUpgrade() throws SQLException {
    execute("UPDATE head SET version = 2");

    assertRefused(master, Problem.OTHER, "upgrade SecStream");
  }

  @Test
  void aNewWrappingKeyLeavesNeitherTheOldOneNorWhatItSealed() throws Exception {
    List<byte[]> old =
        List.of(
            cell("SELECT keys FROM head"), cell("SELECT sealed FROM records WHERE kind = 'epoch'"));
    try (KeyStore store = open(file, master)) {
      store.run(
          () -> {
            store.put(EPOCH.toBuilder().clearSecret());
            store.replaceWrappingKey();
          });
      try (Stream<Path> files = Files.list(directory)) {
        for (Path each : files.toList()) {
          String content = HexFormat.of().formatHex(Files.readAllBytes(each));
          old.forEach(
              remnant ->
                  assertThat(content).doesNotContain(HexFormat.of().formatHex(remnant, 12, 36)));
        }
      }
    }
    Seals now = Seals.unwrap(cell("SELECT keys FROM head"), master);
    byte[] id = now.id(Kind.EPOCH, Kind.EPOCH.nameOf(EPOCH));
    assertThat(Seals.unwrap(old.get(0), master).open(Kind.EPOCH, id, old.get(1))).isEqualTo(EPOCH);
    assertThatThrownBy(() -> now.open(Kind.EPOCH, id, old.get(1)))
        .isInstanceOf(InvalidCiphertextException.class);
  }

  @Test
  void aSnapshotOpensWhileASecondProcessCannotOpenTheStore() throws IOException {
    try (KeyStore store = open(file, master)) {
      store.run(() -> store.put(device("planted-mill")));

      assertWhole(
          Files.write(directory.resolve("copy"), store.call(store::snapshot).toByteArray()),
          master);
      assertRefused(master, Problem.OTHER, "another process");
    }
  }

  @Test
  void workThatBreaksOffHalfwayNeverReachesTheFile() {
    try (KeyStore store = open(file, master)) {
      assertThatThrownBy(
              () ->
                  store.run(
                      () -> {
                        store.put(device("half"));
                        throw new IllegalStateException();
                      }))
          .isInstanceOf(IllegalStateException.class);
      assertThatThrownBy(() -> store.run(() -> {})).hasMessageContaining("start the server again");
    }
    assertWhole(file, master);
  }

  private static void assertWhole(Path file, MasterKey master) {
    try (KeyStore store = open(file, master)) {
      store.run(
          () -> {
            assertThat(store.all(Kind.EPOCH)).containsExactly(EPOCH);
            assertThat(store.all(Kind.DEVICE).map(StoredDevice::getName))
                .containsExactlyInAnyOrder("planted-bakery", "planted-mill");
            assertThat(store.auditFrom(1))
                .extracting(AuditEntry::getSubject)
                .containsExactly("planted-bakery", "planted-mill");
          });
    }
  }

  private void assertRefused(MasterKey key, Problem problem, String words) {
    assertThatThrownBy(() -> open(file, key))
        .hasMessageContaining(words)
        .isInstanceOfSatisfying(
            KeyStoreException.class, e -> assertThat(e.problem()).isEqualTo(problem));
  }

  private void execute(String sql) throws SQLException {
    try (var connection = DriverManager.getConnection("jdbc:sqlite:" + file.toUri());
        var statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  private byte[] cell(String sql) throws SQLException {
    try (var connection = DriverManager.getConnection("jdbc:sqlite:" + file.toUri());
        var statement = connection.createStatement();
        var row = statement.executeQuery(sql)) {
      assertThat(row.next()).isTrue();
      return row.getBytes(1);
    }
  }

  private static KeyStore open(Path file, MasterKey master) {
    return KeyStore.open(file, master, Clock.systemUTC());
  }

  private static StoredDevice.Builder device(String name) {
    return StoredDevice.newBuilder().setApp("billing").setName(name);
  }

  private static MasterKey newMaster() {
    return LocalMasterKey.ofText(LocalMasterKey.randomText()).orElseThrow();
  }
}
