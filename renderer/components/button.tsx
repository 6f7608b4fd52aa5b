import './button.css';
import { clsx } from 'clsx';
import { Copy, Play, type LucideIcon } from 'lucide-react';
import { memo, type ComponentProps, type MouseEvent, type ReactNode } from 'react';
import { attempt, findCommand, keysOf, runCommand } from '../commands/commands.ts';
import { showToast } from './toast.tsx';
import { Tooltip } from './tooltip.tsx';

export interface ButtonProps extends Omit<ComponentProps<'button'>, 'onClick'> {
  variant?: 'default' | 'primary' | 'ghost' | 'link';
  icon?: LucideIcon;
  /** May be async. A failure is shown as a toast. */
  onClick?: (event: MouseEvent<HTMLButtonElement>) => unknown;
}

export function Button({
  variant = 'default',
  icon: Icon,
  className,
  onClick,
  children,
  ...rest
}: ButtonProps): ReactNode {
  return (
    <button
      type="button"
      className={clsx('button', `button-${variant}`, className)}
      onClick={onClick && ((event) => attempt(() => onClick(event)))}
      {...rest}
    >
      {Icon && <Icon size={14} />}
      {children}
    </button>
  );
}

interface IconButtonProps extends ButtonProps {
  icon: LucideIcon;
  label: string;
  keys?: string;
  /** Makes it a toggle. */
  pressed?: boolean;
}

export function IconButton({ label, keys, pressed, className, ...rest }: IconButtonProps): ReactNode {
  return (
    <Tooltip label={label} keys={keys}>
      <Button
        variant="ghost"
        className={clsx('button-icon', className)}
        aria-label={label}
        aria-pressed={pressed}
        {...rest}
      />
    </Tooltip>
  );
}

/** Takes its title, icon and shortcut from the command table. With no children it shows the icon alone. */
export const CommandButton = memo(function CommandButton({
  command: id,
  ...rest
}: ButtonProps & { command: string; pressed?: boolean }): ReactNode {
  const command = findCommand(id);
  if (!command) return null;
  const [keys] = keysOf(command);
  const run = (): void => runCommand(id);
  if (!rest.children)
    return <IconButton icon={command.icon ?? Play} label={command.title} keys={keys} onClick={run} {...rest} />;
  const { pressed, ...button } = rest;
  return (
    <Tooltip label={command.title} keys={keys}>
      <Button icon={command.icon} aria-pressed={pressed} onClick={run} {...button} />
    </Tooltip>
  );
});

export async function copyText(text: string): Promise<void> {
  await navigator.clipboard.writeText(text);
  showToast('Copied');
}

export function CopyButton({ text, label = 'Copy' }: { text: string | (() => string); label?: string }): ReactNode {
  return <IconButton icon={Copy} label={label} onClick={() => copyText(typeof text === 'string' ? text : text())} />;
}
