package io.secstream.protocol.internal.keys.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.bouncycastle.util.encoders.DecoderException;
import org.bouncycastle.util.io.pem.PemObject;
import org.bouncycastle.util.io.pem.PemReader;
import org.bouncycastle.util.io.pem.PemWriter;

/** Keys and certificates as the text that other TLS tools read. */
final class Pem {
  static final String PRIVATE_KEY = "PRIVATE KEY";
  static final String PUBLIC_KEY = "PUBLIC KEY";
  static final String CERTIFICATE = "CERTIFICATE";

  private Pem() {}

  static void write(Path file, List<PemObject> blocks) throws IOException {
    PrivateFiles.write(file, text(blocks).getBytes(UTF_8));
  }

  static String text(List<PemObject> blocks) throws IOException {
    StringWriter text = new StringWriter();
    try (PemWriter writer = new PemWriter(text)) {
      for (PemObject block : blocks) {
        writer.writeObject(block);
      }
    }
    return text.toString();
  }

  /** The contents of the file's blocks, which must be of these types. */
  static List<byte[]> read(Path file, String... types) throws IOException {
    List<byte[]> contents = new ArrayList<>();
    try (PemReader reader = new PemReader(Files.newBufferedReader(file))) {
      for (String type : types) {
        PemObject block = reader.readPemObject();
        if (block == null || !block.getType().equals(type)) {
          throw new IOException("it lacks a " + type.toLowerCase(Locale.ROOT));
        }
        contents.add(block.getContent());
      }
    } catch (DecoderException e) {
      throw new IOException("it is damaged", e);
    }
    return contents;
  }
}
