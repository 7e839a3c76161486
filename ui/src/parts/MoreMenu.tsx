import { Menu } from "@base-ui/react/menu";
import { Ellipsis, type LucideIcon } from "lucide-react";

export type Choice = [icon: LucideIcon, label: string, act: () => void];

/** The actions that have no room for a button of their own. */
export default function MoreMenu({ choices }: { choices: Choice[] }) {
  return (
    <Menu.Root modal={false}>
      <Menu.Trigger className="icon" aria-label="More actions">
        <Ellipsis />
      </Menu.Trigger>
      <Menu.Portal container={document.querySelector("main")}>
        <Menu.Positioner className="menu-place" align="end" sideOffset={4}>
          <Menu.Popup className="menu">
            {choices.map(([Icon, label, act]) => (
              <Menu.Item key={label} onClick={act}>
                <Icon /> {label}
              </Menu.Item>
            ))}
          </Menu.Popup>
        </Menu.Positioner>
      </Menu.Portal>
    </Menu.Root>
  );
}
