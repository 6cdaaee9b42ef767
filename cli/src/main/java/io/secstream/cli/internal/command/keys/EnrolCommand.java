package io.secstream.cli.internal.command.keys;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import io.secstream.cli.internal.folder.Folders;
import io.secstream.cli.internal.output.CsvFile;
import io.secstream.cli.internal.terminal.RunFailedException;
import io.secstream.cli.internal.terminal.UsageException;
import io.secstream.protocol.internal.keys.client.PrivateFiles;
import io.secstream.protocol.internal.keys.client.Route;
import io.secstream.protocol.internal.wire.Enrollee;
import io.secstream.protocol.internal.wire.Role;
import io.secstream.protocol.internal.wire.TokenReply;
import io.secstream.protocol.internal.wire.TokenRequest;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "enrol",
    aliases = "enroll",
    description = "Makes one-time tokens, each of which a device spends on its certificate.")
final class EnrolCommand implements Runnable {
  private static final Duration TOKEN_LIFETIME = Duration.ofDays(7);

  @Mixin private OperatorAccess operator;
  @Mixin private AppOption app;

  @Parameters(
      paramLabel = "NAME",
      description = "The value that the device's readings have in their device field.")
  private List<String> names = List.of();

  @Option(
      names = "--csv",
      paramLabel = "FILE",
      description = "A file with the column 'device', and perhaps 'group'.")
  private @Nullable Path csv;

  @Option(
      names = "--group",
      paramLabel = "NAME",
      description = "Their group, which is made if it is new; by default 'default'.")
  private String group = "";

  @Option(
      names = "--stream",
      paramLabel = "NAME",
      description = "A stream that they send; by default, all. It can be repeated.")
  private List<String> streams = List.of();

  @Option(
      names = "--role",
      paramLabel = "ROLE",
      converter = RoleName.class,
      description = "device (the default), trusted or operator.")
  private Role role = Role.DEVICE;

  @Option(
      names = "--expires",
      paramLabel = "SPAN",
      description = "How long the tokens last; by default 7d.")
  private @Nullable Duration lifetime;

  @Option(
      names = "--sealed",
      description =
          "Makes provisions in place of tokens, for devices that get their keys through a gateway.")
  private boolean sealed;

  @Option(names = "--replace", description = "Gives revoked devices' names to new ones.")
  private boolean replace;

  @Option(
      names = "--out",
      paramLabel = "FILE",
      description =
          "A new file for the tokens, which only you can read; by default they are printed.")
  private @Nullable Path out;

  @Override
  public void run() {
    if (names.isEmpty() == (csv == null)) {
      throw new UsageException("give either the devices' names or --csv FILE");
    }
    if (sealed && lifetime != null) {
      throw new UsageException(
          "a provision lasts until its device is revoked; leave out --expires");
    }
    if (out != null) {
      Folders.requireWritable(requireNonNull(out.toAbsolutePath().getParent()), "--out");
      if (Files.exists(out)) {
        throw new UsageException(out + " exists, and may hold tokens; give --out another file");
      }
    }
    Enrollee shared = Enrollee.newBuilder().setGroup(group).addAllStreams(streams).build();
    List<Enrollee> enrollees =
        csv == null
            ? names.stream().map(name -> shared.toBuilder().setName(name).build()).toList()
            : DeviceList.read(csv, shared, operator::tell);
    TokenReply reply =
        operator.call(
            Route.TOKENS,
            TokenRequest.newBuilder()
                .setRole(role)
                .setApp(app.name())
                .addAllEnrollees(enrollees)
                .setLifetimeMillis(Objects.requireNonNullElse(lifetime, TOKEN_LIFETIME).toMillis())
                .setSealed(sealed)
                .setReplace(replace)
                .build());
    reply.getNewGroupsList().forEach(made -> operator.tell("Made the group " + made + "."));
    deliver(names.size() == 1 ? reply.getTokens(0) + "\n" : toCsv(enrollees, reply));
    if (sealed && names.size() == 1) {
      operator.tell("Its MQTT user name is " + reply.getMqttUsers(0) + ".");
    }
  }

  private void deliver(String tokens) {
    if (out == null) {
      operator.print(tokens);
      return;
    }
    try {
      PrivateFiles.createFolder(requireNonNull(out.toAbsolutePath().getParent()));
      PrivateFiles.write(out, tokens.getBytes(UTF_8));
    } catch (IOException e) {
      throw new RunFailedException(
          "cannot write "
              + out
              + ": "
              + Folders.reason(e)
              + "; run the command again, which replaces the tokens",
          e);
    }
    String kind = sealed ? "provision" : "token";
    operator.print("The " + kind + (names.size() == 1 ? " is in " : "s are in ") + out + ".");
  }

  private String toCsv(List<Enrollee> enrollees, TokenReply reply) {
    StringWriter text = new StringWriter();
    try (CsvWriter writer = CsvWriter.builder().lineDelimiter(LineDelimiter.LF).build(text)) {
      writer.writeRecord(
          sealed ? List.of("device", "provision", "mqtt_user") : List.of("device", "token"));
      for (int i = 0; i < enrollees.size(); i++) {
        String name = CsvFile.inert(enrollees.get(i).getName());
        writer.writeRecord(
            sealed
                ? List.of(name, reply.getTokens(i), reply.getMqttUsers(i))
                : List.of(name, reply.getTokens(i)));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }
}
