package io.secstream.cli.internal.keys;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.secstream.cli.internal.folder.Folders;
import io.secstream.cli.internal.terminal.UsageException;
import io.secstream.keymanager.internal.store.LocalMasterKey;
import io.secstream.keymanager.internal.store.MasterKey;
import io.secstream.protocol.internal.keys.client.PrivateFiles;
import java.io.Console;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds a master key. None is ever taken from the command line, which other users can see. */
public final class MasterKeys {
  private final @Nullable Path file;
  private final String prefix;
  private final String what;
  private final Function<String, @Nullable String> environment;

  MasterKeys(
      @Nullable Path file,
      String prefix,
      String what,
      Function<String, @Nullable String> environment) {
    this.file = file;
    this.prefix = prefix;
    this.what = what;
    this.environment = environment;
  }

  /** From the file if one is named, or else from the environment, or else from the terminal. */
  public static MasterKeys current(@Nullable Path file) {
    return new MasterKeys(file, "SECSTREAM_", "passphrase", System::getenv);
  }

  /** As {@link #current}, for the key that replaces it. */
  public static MasterKeys next(@Nullable Path file) {
    return new MasterKeys(file, "SECSTREAM_NEW_", "new passphrase", System::getenv);
  }

  public MasterKey existing() {
    return given(/* fresh= */ false)
        .orElseGet(() -> LocalMasterKey.ofPassphrase(ask("The key store's " + what)));
  }

  /** For a store that is to be put under it. A file that is missing is made, with a random key. */
  public MasterKey fresh() {
    if (file != null && Files.notExists(file)) {
      try {
        PrivateFiles.createFolder(requireNonNull(file.toAbsolutePath().getParent()));
        PrivateFiles.write(file, LocalMasterKey.randomText().getBytes(UTF_8));
      } catch (IOException e) {
        throw new UsageException(
            "cannot write the master key to " + file + ": " + Folders.reason(e));
      }
    }
    return given(/* fresh= */ true).orElseGet(this::askTwice);
  }

  private Optional<MasterKey> given(boolean fresh) {
    if (file != null) {
      return Optional.of(keyOf(read(file), file.toString()));
    }
    Optional<String> key = variable("MASTER_KEY");
    Optional<String> passphrase = variable("PASSPHRASE");
    if (key.isPresent() && passphrase.isPresent()) {
      throw new UsageException(
          "both %sMASTER_KEY and %sPASSPHRASE are set; unset one".formatted(prefix, prefix));
    }
    return key.map(text -> keyOf(text, prefix + "MASTER_KEY"))
        .or(
            () ->
                passphrase.map(
                    text -> LocalMasterKey.ofPassphrase(fresh ? longEnough(text) : text)));
  }

  private Optional<String> variable(String name) {
    return Optional.ofNullable(environment.apply(prefix + name)).filter(text -> !text.isEmpty());
  }

  private MasterKey askTwice() {
    String first = longEnough(ask("Choose a " + what));
    if (!first.equals(ask("Type it again"))) {
      throw new UsageException("the two passphrases differ; nothing was changed");
    }
    return LocalMasterKey.ofPassphrase(first);
  }

  @SuppressWarnings("SystemConsoleNull") // It is null without a terminal, up to Java 21.
  private String ask(String prompt) {
    Console console = System.console();
    char[] typed = console == null ? null : console.readPassword("%s: ", prompt);
    if (typed == null) {
      throw new UsageException(
          "there is no terminal to ask for the %s; set %sPASSPHRASE or %sMASTER_KEY, or name a master key file"
              .formatted(what, prefix, prefix));
    }
    return new String(typed);
  }

  private static String longEnough(String passphrase) {
    if (passphrase.length() < LocalMasterKey.SHORTEST_PASSPHRASE) {
      throw new UsageException(
          "a passphrase needs at least " + LocalMasterKey.SHORTEST_PASSPHRASE + " characters");
    }
    return passphrase;
  }

  private static MasterKey keyOf(String text, String source) {
    return LocalMasterKey.ofText(text)
        .orElseThrow(
            () ->
                new UsageException(
                    source
                        + " must hold 32 random bytes in base64, as from 'openssl rand -base64 32'"));
  }

  private static String read(Path file) {
    try (InputStream input = Files.newInputStream(file)) {
      return new String(input.readNBytes(1024), UTF_8);
    } catch (IOException e) {
      throw new UsageException("cannot read the master key in " + file + ": " + Folders.reason(e));
    }
  }
}
