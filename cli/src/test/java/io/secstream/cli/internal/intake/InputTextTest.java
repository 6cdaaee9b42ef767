package io.secstream.cli.internal.intake;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InputTextTest extends IntakeFixture {
  private static final String HEADER = "meter,ts,kw\n";
  private static final String REST = "," + T0 + ",1\n";
  private static final String ROW = "Küche €" + REST;
  private static final String READING = "Küche €|" + T0 + "|1.000";

  private static byte[] gzip(String... members) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    for (String member : members) {
      try (GZIPOutputStream packed = new GZIPOutputStream(bytes)) {
        packed.write(member.getBytes(UTF_8));
      }
    }
    return bytes.toByteArray();
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
  void aByteOrderMarkNamesTheEncoding(String charset) {
    assertThat(read(("\uFEFF" + HEADER + ROW).getBytes(Charset.forName(charset))))
        .containsExactly(READING);
  }

  @Test
  void windows1252IsFoundEvenIfItsFirstAccentComesLate() {
    String text = HEADER + ("a" + REST).repeat(10_000) + ROW;
    assertThat(read(text.getBytes(Charset.forName("windows-1252"))))
        .hasSize(10_001)
        .endsWith(READING);
  }

  @Test
  void oneBadByteInUtf8RejectsOnlyItsRow() {
    byte[] bytes = (HEADER + "x" + REST + ROW).getBytes(UTF_8);
    bytes[HEADER.length()] = (byte) 0xE9;
    assertThat(read(bytes)).containsExactly(READING);
    assertThat(onlyReason()).contains("save the file as UTF-8");
    assertThat(rejections.get(0).row()).startsWith("\uFFFD,");
  }

  @Test
  void wordsOfAnotherCodePageAreRejectedAndNotGarbled() {
    assertThat(read((HEADER + "Кухня" + REST).getBytes(Charset.forName("windows-1251")))).isEmpty();
    assertThat(onlyReason()).contains("UTF-8");
  }

  @Test
  void separateAccentsAreJoinedToTheirLetters() {
    assertThat(read(HEADER + "Ku\u0308che €" + REST)).containsExactly(READING);
  }

  @Test
  void gzipIsFoundByItsBytesAndReadToItsLastMember() throws IOException {
    assertThat(read(gzip(HEADER + ROW, ROW))).containsExactly(READING, READING);
  }

  @Test
  void aGzipCutOffWithinAnyMemberIsRefused() throws IOException {
    byte[] whole = gzip(HEADER + ROW, ROW);
    int boundary = gzip(HEADER + ROW).length;
    for (int length = 2; length < whole.length; length++) {
      byte[] cut = Arrays.copyOf(whole, length);
      if (length != boundary) {
        assertThat(refusal(() -> read(cut))).contains("in.csv: the gzip file is");
      }
    }
  }

  @Test
  void aGzipWithAWrongChecksumIsRefused() throws IOException {
    byte[] bytes = gzip(HEADER + ROW);
    bytes[bytes.length - 6] ^= 1;
    assertThat(refusal(() -> read(bytes))).contains("damaged");
  }

  @Test
  void aGzipBombIsRefusedLongBeforeItsEnd() throws IOException {
    byte[] member = gzip(HEADER.repeat(100_000));
    ByteArrayOutputStream bomb = new ByteArrayOutputStream();
    for (int i = 0; i < 1000; i++) {
      bomb.write(member);
    }
    // To reach this damage would give another message.
    bomb.write(member, 0, 20);

    assertThat(refusal(() -> read(bomb.toByteArray()))).contains("more than 200 times its size");
  }

  @Test
  void spreadsheetsAndOtherFormatsAreToldWhatToBecome() throws IOException {
    byte[] xls = "\u00D0\u00CF\u0011\u00E0\u00A1\u00B1\u001A\u00E1".getBytes(ISO_8859_1);

    byte[] xlsx = zip("[Content_Types].xml");
    byte[] archive = zip("readings.csv");

    assertThat(refusal(() -> read(xlsx))).contains(".xlsx", "as CSV");
    assertThat(refusal(() -> read(archive))).contains("zip archive", "unpack");
    assertThat(refusal(() -> read(xls))).contains("(.xls)", "as CSV");
    assertThat(refusal(() -> read("BZh91AY&SY"))).contains("unpack");
    assertThat(refusal(() -> read("\uFEFF<!DOCTYPE html>"))).contains("web page");
    assertThat(refusal(() -> read(Path.of("/dev/zero")))).contains("not a text file");
  }

  private static byte[] zip(String entry) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream archive = new ZipOutputStream(bytes)) {
      archive.putNextEntry(new ZipEntry(entry));
    }
    return bytes.toByteArray();
  }

  @Test
  void aPipeIsReadLikeAFile() throws Exception {
    Path pipe = directory.resolve("pipe");
    assertThat(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor()).isZero();
    for (byte[] bytes : new byte[][] {gzip(HEADER, ROW), (HEADER + ROW).getBytes(UTF_8)}) {
      CompletableFuture<Path> writer = CompletableFuture.supplyAsync(() -> write("pipe", bytes));
      assertThat(read(pipe)).containsExactly(READING);
      writer.join();
    }
  }

  @Test
  void whatIsNoCsvIsRefusedByName() {
    byte[] noise = new byte[2000];
    new Random(1).nextBytes(noise);
    assertThat(refusal(() -> read(directory.resolve("absent")))).contains("no such file");
    assertThat(refusal(() -> read(directory))).contains("directory");
    assertThat(refusal(() -> read(""))).contains("empty");
    assertThat(refusal(() -> read("\uFEFF\n \n"))).contains("empty");
    assertThat(refusal(() -> read("PK\3\4....".getBytes(ISO_8859_1)))).contains("spreadsheet");
    assertThat(refusal(() -> read(HEADER.getBytes(UTF_16LE)))).contains("UTF-16");
    assertThat(refusal(() -> read("\0".repeat(257) + "ustar"))).contains("tar archive");
    assertThat(refusal(() -> read(noise))).contains("not a text file");
  }
}
