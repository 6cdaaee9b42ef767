package io.secstream.compatibility;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgGroupSpec;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/** The facts of a command and its subcommands that a script can depend on. */
final class CommandSurface {
  private final List<Fact> facts = new ArrayList<>();

  private CommandSurface() {}

  static List<Fact> of(CommandLine root) {
    var surface = new CommandSurface();
    surface.addCommand(root.getCommandName(), root);
    return surface.facts;
  }

  private void addCommand(String name, CommandLine command) {
    if (command.getCommandSpec().usageMessage().hidden()) {
      return;
    }
    facts.add(new Fact(name, "command"));
    for (OptionSpec option : command.getCommandSpec().options()) {
      if (command.getParent() == null || !(option.usageHelp() || option.versionHelp())) {
        Stream.of(option.names()).forEach(each -> addArgument(name, each, option));
      }
    }
    for (PositionalParamSpec parameter : command.getCommandSpec().positionalParameters()) {
      addArgument(name, "argument " + (parameter.index().min() + 1), parameter);
    }
    command.getSubcommands().forEach((word, below) -> addCommand(name + " " + word, below));
  }

  private void addArgument(String command, String name, ArgSpec argument) {
    if (argument.hidden()) {
      return;
    }
    facts.add(new Fact(command, name + (argument.arity().max() == 0 ? "" : " takes a value")));
    if (argument.isMultiValue()) {
      facts.add(new Fact(command, name + " can be repeated"));
    }
    String usual = argument.defaultValueString();
    if (!Set.of("", "null", "false", "[]", "{}").contains(usual)) {
      facts.add(new Fact(command, name + " is by default " + usual));
    }
    if (argument.completionCandidates() != null) {
      for (String value : argument.completionCandidates()) {
        facts.add(new Fact(command, name + " takes " + value.toLowerCase(Locale.ROOT)));
      }
    }
    if (argument.required() && isAlwaysGiven(argument.group())) {
      facts.add(Fact.demand(command, name));
    }
  }

  private static boolean isAlwaysGiven(ArgGroupSpec group) {
    return group == null
        || (!group.exclusive()
            && group.multiplicity().min() > 0
            && isAlwaysGiven(group.parentGroup()));
  }
}
