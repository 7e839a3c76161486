import "./settings.css";
import { useQuery } from "@tanstack/react-query";
import { Link, Outlet } from "@tanstack/react-router";
import { healthQuery } from "../api/queries";

export function SettingsPage() {
  const about = useQuery(healthQuery).data;
  return (
    <>
      <title>Settings · Scientific Agent</title>
      <header className="settings-header">
        <div className="row">
          <h1>Settings</h1>
          <small className="end">
            Version {about?.version}, data format {about?.format}
          </small>
        </div>
        <nav className="tabs" aria-label="Settings">
          <Link to="/settings/plugins">Plugins</Link>
          <Link to="/settings/storage">Storage</Link>
          <Link to="/settings/models">Models</Link>
        </nav>
      </header>
      <div className="scroll">
        <div className="settings stack">
          <Outlet />
        </div>
      </div>
    </>
  );
}
