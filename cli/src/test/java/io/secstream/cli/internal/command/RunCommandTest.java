package io.secstream.cli.internal.command;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.secstream.cli.internal.page.Html;
import io.secstream.crypto.internal.format.PaillierKeyFormat;
import io.secstream.protocol.internal.wire.KeyBundle;
import io.secstream.protocol.internal.wire.KeyEntry;
import io.secstream.protocol.internal.wire.SchemeId;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** One app run twice on Kafka and Storm: encrypted with some bad rows, and in plaintext without. */
class RunCommandTest {
  private static final Estate ESTATE = new Estate();

  @TempDir static Path directory;
  private static Run encrypted;
  private static Run plaintext;

  private record Run(Call call, Path folder, StoredBytes cloud) {
    static Run in(String name, boolean withBadRows, String... options) throws IOException {
      Path folder = Files.createDirectory(directory.resolve(name));
      List<Object> call = new ArrayList<>(List.of("run", AppFixtures.estate(folder)));
      call.addAll(ESTATE.write(folder, withBadRows));
      call.addAll(List.of("--out", folder.resolve("out"), "--keep", folder));
      call.addAll(List.of(options));
      Call done = Call.of(call.toArray());
      assertThat(folder.resolve("out/summary.json")).as(done.err()).exists();
      return new Run(done, folder, new StoredBytes(folder.resolve("cloud")));
    }

    Path out(String name) {
      return folder.resolve("out").resolve(name);
    }

    JsonNode summary() throws IOException {
      return new ObjectMapper().readTree(out("summary.json").toFile());
    }
  }

  @BeforeAll
  @Timeout(300)
  static void run() throws IOException {
    encrypted = Run.in("March, 2024", /* withBadRows= */ true);
    plaintext = Run.in("plain", /* withBadRows= */ false, "--plaintext");
  }

  @Test
  void resultsEqualAPlainComputationWithAndWithoutEncryption() throws IOException {
    for (Run run : List.of(encrypted, plaintext)) {
      for (Map.Entry<String, List<String>> answer : ESTATE.answers().entrySet()) {
        assertThat(Files.readAllLines(run.out(answer.getKey())))
            .containsExactlyElementsOf(answer.getValue());
      }
    }
  }

  @Test
  void awkwardValuesComeOutExact() throws IOException {
    assertThat(Files.readAllLines(encrypted.out("hourly.csv")))
        .contains(
            "2024-03-09T20:00:00+05:30,negative,2,2,-90.000,-45.000000000",
            "2024-03-09T20:00:00+05:30,zeros,4,4,0.300,0.075000000",
            "2024-03-09T20:00:00+05:30,gap,3,2,30.000,15.000000000",
            "2024-03-09T20:00:00+05:30,silent,2,0,,",
            "2024-03-09T20:00:00+05:30,huge,3,3,27670116110564327.421,9223372036854775.807000000",
            "2024-03-09T20:00:00+05:30,'=1+1,1,1,1.000,1.000000000",
            "2024-03-09T23:00:00+05:30,edge,1,1,1.000,1.000000000",
            "2024-03-10T00:00:00+05:30,edge,1,1,2.000,2.000000000");
  }

  @Test
  void badRowsAreKeptWithTheirPlaceAndReasonAndGiveStatusThree() throws IOException {
    Path file = encrypted.folder().resolve("more.csv");
    assertThat(encrypted.call().expect(3).err())
        .contains(file + ":2: rejected: ", "3 rows rejected");
    List<String> rows = Files.readAllLines(encrypted.out("rejected.csv"));
    assertThat(rows).hasSize(4).startsWith("file,line,reason,row");
    assertThat(rows.get(1))
        .startsWith("\"" + file + "\",2,")
        .contains("kw", "number")
        .endsWith(",\"m,2024-03-09T16:00:00Z,kumquat-kilowatts,r,o\"");
    assertThat(rows.get(2)).contains("\",3,", "ts").endsWith(",\"m,,1,r,o\"");
    assertThat(rows.get(3)).contains("\",4,").endsWith(",\"m,2024-03-09T16:00:00Z\"");

    plaintext.call().expect(0);
    assertThat(plaintext.out("rejected.csv")).hasContent("file,line,reason,row");
  }

  @Test
  void summaryHasTheDocumentedKeysAndTheRightCounts() throws IOException {
    JsonNode summary = encrypted.summary();
    long decryptions = summary.get("trusted_decryptions").asLong();
    assertThat(summary)
        .isEqualTo(
            new ObjectMapper()
                .readTree(
                    """
                    {"readings": %d, "rejected": 3, "late": 0, "duplicates": 0, "unusable": 0,
                     "failed_results": 0, "rotations": 0, "key_sets": 1, "trusted_decryptions": %d,
                     "plaintext": false}"""
                        .formatted(ESTATE.readings(), decryptions)));
    // The query "rooms" opens two fields of each reading, and the others a few for each result.
    assertThat(decryptions).isBetween(2 * ESTATE.powerReadings(), 2 * ESTATE.powerReadings() + 400);
    String documented = Files.readString(Path.of("../docs/files.md"));
    summary
        .fieldNames()
        .forEachRemaining(key -> assertThat(documented).contains("| `" + key + "` |"));

    assertThat(plaintext.summary().get("plaintext").asBoolean()).isTrue();
    assertThat(plaintext.summary().get("readings").asLong()).isEqualTo(ESTATE.readings());
    assertThat(plaintext.summary().get("trusted_decryptions").asLong()).isZero();
  }

  @Test
  void resultsGoToStandardOutputAndProgressToStandardError() {
    assertThat(encrypted.call().out())
        .contains("hourly: the first 10 of ", "lost: 0 rows")
        .doesNotContain("Sending");
    assertThat(encrypted.call().err()).contains("Sending [####################] 100%");
    assertThat(plaintext.call().err()).contains("encryption was off");
    assertThat(encrypted.out("").toFile().list())
        .containsExactlyInAnyOrder(
            "hourly.csv",
            "rooms.csv",
            "traffic.csv",
            "lost.csv",
            "rejected.csv",
            "summary.json",
            "report.html");
  }

  @Test
  void theReportHasTheCountsPlotsAndPlanInOneFile() throws IOException {
    String report = Files.readString(encrypted.out("report.html"));

    assertThat(report)
        .contains("<dt>Readings</dt><dd>" + Html.number(ESTATE.readings()) + "</dd>")
        .contains("<dt>Rejected rows</dt><dd>3</dd>", "Rejected line ")
        .contains("<polyline", "Cloud (untrusted)", "paillier, 512 bytes", "href=\"hourly.csv\"")
        .doesNotContain("<script", "src=", "stylesheet");
    assertThat(Files.readString(plaintext.out("report.html"))).contains("Encryption is off");
  }

  @Test
  void cloudStoresNoSecretValue() {
    StoredBytes cloud = encrypted.cloud();
    for (String text : List.of(Estate.METER, Estate.ROOM, Estate.OWNER, Estate.IN_REJECTED_ROW)) {
      assertThat(cloud.filesWithText(text)).as(text).isEmpty();
    }
    assertThat(cloud.filesWithNumber(Estate.PLANTED_KW)).isEmpty();
    assertThat(cloud.filesWithNumber(BigDecimal.valueOf(ESTATE.plantedTime().toEpochMilli())))
        .isEmpty();
  }

  @Test
  void searchForSecretValuesFindsThemWhenEncryptionIsOff() {
    StoredBytes cloud = plaintext.cloud();
    assertThat(
            List.of(
                cloud.filesWithText(Estate.METER),
                cloud.filesWithText(Estate.ROOM),
                cloud.filesWithNumber(Estate.PLANTED_KW)))
        .allSatisfy(
            files -> assertThat(files).anyMatch(file -> file.matches("kafka/.*power.*\\.log")));
    assertThat(cloud.filesWithText(Estate.OWNER)).as("a field that nothing uses").isEmpty();
  }

  @Test
  void searchReachesKafkasLogAndStormsLogAndBlobs() {
    StoredBytes cloud = encrypted.cloud();
    assertThat(cloud.filesWithText(Estate.GATE)).anyMatch(file -> file.startsWith("kafka/"));
    assertThat(cloud.filesWithText("Launching worker")).contains("cloud.log");
    assertThat(cloud.filesWithText("Asia/Kolkata"))
        .anyMatch(file -> file.matches("storm/nimbus/.*stormcode.ser/data"));
  }

  @Test
  void keysStayInTheTrustedFolder() throws IOException {
    Path trusted = encrypted.folder().resolve("trusted");
    KeyBundle bundle = KeptKeys.trustedBundle(trusted.resolve("keys"));
    List<byte[]> secrets =
        new ArrayList<>(List.of(bundle.getTrusted().getSealingKey().toByteArray()));
    List<KeyEntry> keys = bundle.getKeySets(0).getKeysList();
    assertThat(keys)
        .extracting(KeyEntry::getScheme)
        .contains(SchemeId.SCHEME_PAILLIER, SchemeId.SCHEME_DET, SchemeId.SCHEME_RANDOM);
    for (KeyEntry key : keys) {
      byte[] material = key.getMaterial().toByteArray();
      if (key.getScheme() == SchemeId.SCHEME_PAILLIER) {
        List<BigInteger> primes =
            PaillierKeyFormat.PRIVATE.decode(material).numbers().subList(0, 2);
        primes.forEach(prime -> secrets.add(unsigned(prime)));
        BigInteger modulus = primes.get(0).multiply(primes.get(1));
        assertThat(modulus.bitLength()).isEqualTo(2048);
        assertThat(encrypted.cloud().filesWithBytes(unsigned(modulus)))
            .as("the public key")
            .isNotEmpty();
      } else {
        secrets.add(Arrays.copyOf(material, 16));
        secrets.add(Arrays.copyOfRange(material, material.length - 16, material.length));
      }
    }
    StoredBytes held = new StoredBytes(trusted);
    for (byte[] secret : secrets) {
      assertThat(encrypted.cloud().filesWithBytes(secret)).isEmpty();
      assertThat(held.filesWithBytes(secret)).as("sealed in the store, and in no log").isEmpty();
    }
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(trusted)))
        .isEqualTo("rwx------");
  }

  /** By Storm's own log, in which a slot's thread launches a worker and loads its executors. */
  @Test
  void eachComponentRanOnASupervisorOfItsTier() throws IOException {
    String log = Files.readString(encrypted.folder().resolve("cloud/cloud.log"));
    Map<String, String> supervisors = new TreeMap<>();
    Pattern.compile("\\[(SLOT_\\d+)] \\S+ Launching worker for \\S+ on (\\w+):")
        .matcher(log)
        .results()
        .forEach(line -> supervisors.put(line.group(1), line.group(2)));
    assertThat(
            Pattern.compile("\\[(SLOT_\\d+)] \\S+ Finished loading executor ([a-z-]+):")
                .matcher(log)
                .results()
                .map(line -> line.group(2) + " on " + supervisors.get(line.group(1))))
        .contains(
            "cloud-power on cloud",
            "cloud-doors-input on cloud",
            "trusted on trusted",
            "trusted-input on trusted")
        .allMatch(placed -> placed.matches("(cloud|trusted)\\S* on \\1"));
  }

  private static byte[] unsigned(BigInteger number) {
    byte[] signed = number.toByteArray();
    return Arrays.copyOfRange(signed, signed[0] == 0 ? 1 : 0, signed.length);
  }
}
