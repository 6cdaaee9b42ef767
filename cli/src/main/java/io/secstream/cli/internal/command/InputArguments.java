package io.secstream.cli.internal.command;

import io.secstream.cli.internal.app.LoadedApp;
import io.secstream.cli.internal.folder.Folders;
import io.secstream.cli.internal.intake.Input;
import io.secstream.cli.internal.run.RunInputs;
import io.secstream.cli.internal.terminal.UsageException;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.Plan;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Reads {@code --input NAME=FILE}. */
final class InputArguments {
  private record Named(String sheet, String typed, Path file) {}

  private InputArguments() {}

  /** Requires a file for all that the app reads. */
  static RunInputs readAll(List<String> arguments, LoadedApp app) {
    return read(arguments, app, app.plan().inputsInUse());
  }

  static RunInputs read(List<String> arguments, LoadedApp app, Set<String> required) {
    List<Named> files = new ArrayList<>();
    for (String argument : arguments) {
      Named file = parse(argument, app.plan());
      for (Named other : files) {
        if (other.sheet().equals(file.sheet()) && Folders.isSameFile(other.file(), file.file())) {
          throw new UsageException(
              "%s is given the file %s twice, so its rows would count twice; give it once"
                  .formatted(label(file.sheet(), app.plan()), other.typed()));
        }
      }
      files.add(file);
    }
    for (String sheet : required) {
      if (files.stream().noneMatch(file -> file.sheet().equals(sheet))) {
        throw new UsageException(
            label(sheet, app.plan()) + " has no file; add --input " + sheet + "=FILE");
      }
    }
    List<Input> streams = new ArrayList<>();
    List<RunInputs.TableFile> tables = new ArrayList<>();
    for (Named file : files) {
      app.topology().streams().stream()
          .filter(stream -> stream.name().equals(file.sheet()))
          .forEach(
              stream ->
                  streams.add(
                      new Input(
                          stream, app.plan().contract(stream.name()), file.typed(), file.file())));
      app.topology().tables().stream()
          .filter(table -> table.name().equals(file.sheet()))
          .forEach(table -> tables.add(new RunInputs.TableFile(table, file.typed(), file.file())));
    }
    return new RunInputs(streams, tables);
  }

  private static Named parse(String argument, Plan plan) {
    List<String> names =
        plan.contracts().stream()
            .map(DeviceContract::stream)
            .filter(name -> !plan.isReencrypted(name))
            .toList();
    int equals = argument.indexOf('=');
    if (equals < 1 || equals == argument.length() - 1) {
      throw new UsageException(
          "--input needs a stream and a file, as in --input " + names.get(0) + "=readings.csv");
    }
    String name = argument.substring(0, equals);
    String file = argument.substring(equals + 1);
    String sheet =
        names.stream()
            .filter(name::equalsIgnoreCase)
            .findFirst()
            .orElseThrow(
                () ->
                    new UsageException(
                        "--input names the stream '%s', but the app has only %s"
                            .formatted(name, String.join(", ", names))));
    return new Named(sheet, file, TypedPath.parse(file));
  }

  private static String label(String sheet, Plan plan) {
    return (plan.tables().stream().anyMatch(table -> table.name().equals(sheet))
            ? "table '"
            : "stream '")
        + sheet
        + "'";
  }
}
